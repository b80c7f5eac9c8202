import { Injectable } from '@nestjs/common';
import { transitionsFrom } from '../catalog/agents/workflow.js';
import { type Attachment, holdsIn } from '../catalog/connections/wiring.js';
import { callNameOf } from '../catalog/tools/attachment.js';
import { quoteAll } from '../common/text.js';
import { DomainError, InvalidError } from '../platform/errors/errors.js';
import type { Run } from '../runs/job.js';
import type { RunTrigger } from '../run-store/run.js';
import type { Conversation } from './conversation.js';
import { Invoker } from '../sessions/invoker.js';
import { isRevealed } from './menu.js';
import { SessionStore } from './session-store.js';
import type { Session } from './session.js';

export type SessionEvent =
  | { type: 'USER_MESSAGE'; text: string }
  | { type: 'AGENT_MESSAGE'; text: string; proactive: boolean }
  | { type: 'TRANSITION'; transition: string }
  | { type: 'SESSION_END' };

export interface EventOutcome {
  session: Session;
  runs: Run[];
}

/** Records what happens in a session, and runs the tools that wait for it. */
@Injectable()
export class SessionEvents {
  constructor(
    private readonly store: SessionStore,
    private readonly invoker: Invoker,
  ) {}

  async start(conversation: Conversation): Promise<Run[]> {
    return [
      ...(await this.fire(conversation, 'SESSION_START')),
      ...(await this.fire(conversation, 'STATE_ENTERED')),
    ];
  }

  async report(conversation: Conversation, { id }: Session, event: SessionEvent): Promise<EventOutcome> {
    const { ctx } = conversation;
    switch (event.type) {
      case 'USER_MESSAGE': {
        const session = await this.store.addMessage(ctx, id, {
          role: 'user',
          text: event.text,
          proactive: false,
        });
        return { session, runs: await this.fire(conversation.with(session), 'USER_MESSAGE') };
      }
      case 'AGENT_MESSAGE': {
        const { text, proactive } = event;
        return {
          session: await this.store.addMessage(ctx, id, { role: 'assistant', text, proactive }),
          runs: [],
        };
      }
      case 'TRANSITION':
        return this.transition(conversation, id, event.transition);
      case 'SESSION_END': {
        const session = await this.store.end(id);
        return { session, runs: await this.fire(conversation.with(session), 'SESSION_END') };
      }
    }
  }

  private async transition(before: Conversation, id: string, name: string): Promise<EventOutcome> {
    const { workflow } = before.agent;
    const { state } = before.position;
    const possible = transitionsFrom(workflow, state);
    const taken = possible.find((transition) => transition.name === name);
    if (!taken) {
      const choices = `From "${state}" there is ${quoteAll(possible.map((transition) => transition.name)) || 'none'}`;
      throw workflow.transitions.some((transition) => transition.name === name)
        ? new DomainError('conflict', `Transition "${name}" does not leave the current state. ${choices}`)
        : InvalidError.at(['transition'], `The agent has no transition "${name}". ${choices}`);
    }
    // Moved first, so that of two racing requests only one runs the tools.
    const session = await this.store.move(id, before.session?.storedState ?? state, taken.to);
    if (!session) throw new DomainError('conflict', `The session has left state "${state}" meanwhile`);

    const after = before.with(session);
    const exited = await this.fire(before, 'STATE_EXITED');
    const during = await this.fire(after, 'TRANSITION', name);
    return { session, runs: [...exited, ...during, ...(await this.fire(after, 'STATE_ENTERED'))] };
  }

  /** One after another, in the order of connection. A failure stops nothing. */
  private async fire(given: Conversation, trigger: RunTrigger, transition?: string): Promise<Run[]> {
    // The event has happened, so its tools run whether or not the host waits for them.
    const conversation = given.detached();
    const { agent, session, position } = conversation;
    const fired = new Set<string>();
    const runs: Run[] = [];
    for (const attachment of conversation.wiring.attachments) {
      const { connection, skill, target, parameters } = attachment;
      const isActive = typeof target === 'string' || target.status === 'ACTIVE';
      if (
        !isActive ||
        !isDue(attachment, trigger, position.state, transition) ||
        !isRevealed(attachment, position)
      )
        continue;
      // A skill's tool runs once, however many of its triggers and connections match.
      if (skill && fired.size === fired.add(`${skill.id} ${callNameOf(target)}`).size) continue;
      const origin = { trigger, agent, sessionId: session?.id, connectionId: connection.id };
      runs.push(await this.invoker.run(conversation, target, { parameters, arguments: {}, origin }));
    }
    return runs;
  }
}

function isDue(attachment: Attachment, happened: RunTrigger, state: string, transition?: string): boolean {
  const { trigger } = attachment;
  switch (trigger.type) {
    case 'IN_STATE':
      return trigger.when === happened && holdsIn(state, attachment);
    case 'ON_TRANSITION':
      return trigger.transition === transition;
    case 'ON_EVENT':
      return trigger.event === happened;
  }
}
