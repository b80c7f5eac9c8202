import { Injectable } from '@nestjs/common';
import type { BuiltInName } from '../../catalog/tools/built-ins.js';
import type { Json } from '../../common/json.js';
import { quoteAll } from '../../common/text.js';
import { InvalidError } from '../../platform/errors/errors.js';
import { RunFailure } from '../run-failure.js';
import type { Conversation } from '../../conversations/conversation.js';
import type { Offer } from '../../conversations/menu.js';
import { SessionEvents } from '../../conversations/session-events.js';
import { SessionStore } from '../../conversations/session-store.js';

const NAVIGATORS = ['open_skill', 'search_skills', 'search_tools', 'change_state'] as const;
type Navigator = (typeof NAVIGATORS)[number];

export function isNavigator(name: unknown): name is Navigator {
  return NAVIGATORS.includes(name as BuiltInName as Navigator);
}

/** The built-ins through which a model changes what it is offered. */
@Injectable()
export class Navigation {
  constructor(
    private readonly store: SessionStore,
    private readonly events: SessionEvents,
  ) {}

  perform(conversation: Conversation, name: Navigator, values: ReadonlyMap<string, Json>): Promise<Json> {
    const text = (argument: string): string => values.get(argument) as string;
    switch (name) {
      case 'open_skill':
        return this.openSkill(conversation, text('name'));
      case 'search_skills':
        return this.searchSkills(conversation, text('query'));
      case 'search_tools':
        return this.searchTools(conversation, text('query'), Number(values.get('limit')));
      case 'change_state':
        return this.changeState(conversation, text('transition'));
    }
  }

  private async openSkill(conversation: Conversation, name: string): Promise<Json> {
    const { menu, session } = conversation;
    const connected = menu.skills.find(({ skill }) => skill.name === name);
    if (!connected) {
      const named = menu.skills
        .filter(({ connection }) => connection.access === 'BY_NAME')
        .map(({ skill }) => skill.name);
      const hint =
        named.length > 0 ? `You can open ${quoteAll(new Set(named))}` : 'Find one with search_skills';
      throw new RunFailure('invalid_arguments', `No skill named "${name}" is available now. ${hint}`);
    }
    if (session) await this.store.reveal(session.id, 'open_skill_ids', [connected.skill.id]);
    return {
      name,
      instructions: connected.skill.instructions,
      tools: describe(conversation, menu.offersOf(connected)),
    };
  }

  private async searchSkills({ menu }: Conversation, query: string): Promise<Json> {
    const found = await menu.searchSkills(query, 5);
    return { skills: found.map(({ skill: { name, description } }) => ({ name, description })) };
  }

  private async searchTools(conversation: Conversation, query: string, limit: number): Promise<Json> {
    const { menu, position, session } = conversation;
    const found = await menu.searchTools(query, limit, position);
    const connectionIds = found.flatMap(({ connection, skill }) =>
      connection && !skill ? connection.id : [],
    );
    if (session && connectionIds.length > 0)
      await this.store.reveal(session.id, 'found_connection_ids', connectionIds);
    return { tools: describe(conversation, found) };
  }

  private async changeState(conversation: Conversation, transition: string): Promise<Json> {
    if (!conversation.session) throw new RunFailure('tool_unavailable', 'change_state needs a session');
    const { session, runs } = await this.events
      .report(conversation, conversation.session, { type: 'TRANSITION', transition })
      .catch((error: unknown) => {
        throw error instanceof InvalidError ? RunFailure.of('invalid_arguments', error.issues) : error;
      });
    conversation.triggeredRuns.push(...runs);
    return { state: session.state };
  }
}

function describe(conversation: Conversation, offers: Offer[]): Json {
  return conversation.tools(offers).map(({ target, ...declaration }) => declaration);
}
