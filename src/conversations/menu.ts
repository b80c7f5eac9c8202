import { transitionsFrom } from '../catalog/agents/workflow.js';
import type { Connection } from '../catalog/connections/connection.js';
import {
  type Attachment,
  holdsIn,
  mayAskConsent,
  modelMayWait,
  type Wiring,
} from '../catalog/connections/wiring.js';
import { callNameOf } from '../catalog/tools/attachment.js';
import { BUILT_INS, type BuiltInName } from '../catalog/tools/built-ins.js';
import { SearchIndex } from '../catalog/tools/search-index.js';
import { toSearchable } from '../catalog/tools/tools.service.js';
import { isCalledByModel } from '../catalog/tools/trigger.js';
import type { Position } from './session.js';

export type ConnectedSkill = Wiring['skills'][number];

/** Something that the model can call: an attachment, or a built-in that leads to more of them. */
export type Offer = Pick<Attachment, 'target' | 'parameters'> &
  Partial<Pick<Attachment, 'connection' | 'skill'>>;

const menus = new WeakMap<Wiring, Map<string, Menu>>();

/** What an agent's model can reach in one state. It is worked out once and shared by all sessions. */
export class Menu {
  readonly skills: ConnectedSkill[];
  private readonly offers: Offer[];
  private readonly byName = new Map<string, Offer[]>();
  private toolIndex?: Promise<SearchIndex<Offer>>;
  private skillIndex?: Promise<SearchIndex<ConnectedSkill>>;

  private constructor(
    private readonly wiring: Wiring,
    state: string,
  ) {
    const canLeave = transitionsFrom(wiring.agent.workflow, state).length > 0;
    const attachments = wiring.attachments.filter((attachment) => {
      const { target, trigger } = attachment;
      const isUsable =
        typeof target === 'string' ? target !== 'change_state' || canLeave : target.status === 'ACTIVE';
      return isUsable && isCalledByModel(trigger) && holdsIn(state, attachment);
    });
    this.skills = wiring.skills.filter((connected) => holdsIn(state, connected));
    const guides = guidesFor(
      [...attachments, ...this.skills].map(({ connection }) => connection),
      wiring,
    );
    this.offers = [...attachments, ...guides.map((target) => ({ target, parameters: {} }))];
    for (const offer of this.offers) {
      const name = callNameOf(offer.target);
      const named = this.byName.get(name);
      if (named) named.push(offer);
      else this.byName.set(name, [offer]);
    }
  }

  static of(wiring: Wiring, state: string): Menu {
    const byState = menus.get(wiring) ?? new Map<string, Menu>();
    menus.set(wiring, byState);
    if (!byState.has(state)) byState.set(state, new Menu(wiring, state));
    return byState.get(state) as Menu;
  }

  /** What the model is shown now, each tool once. */
  list(position: Position): Offer[] {
    return [...this.byName.keys()].flatMap((name) => this.find(name, position) ?? []);
  }

  /** Without a position, also what has yet to be found or opened. */
  find(name: string, position?: Position): Offer | undefined {
    return this.byName.get(name)?.find((offer) => !position || isRevealed(offer, position));
  }

  offersOf({ connection }: ConnectedSkill): Offer[] {
    return [...this.byName.values()].flatMap(
      (offers) => offers.find((offer) => offer.connection === connection) ?? [],
    );
  }

  async searchTools(query: string, limit: number, position: Position): Promise<Offer[]> {
    this.toolIndex ??= SearchIndex.of(
      this.offers.filter(({ connection }) => connection),
      ({ target }) =>
        typeof target === 'string' ? { name: target, ...BUILT_INS[target] } : toSearchable(target),
    );
    const seen = new Set<Offer['target']>();
    const isWanted = (offer: Offer): boolean =>
      (!offer.skill || isRevealed(offer, position)) && seen.size < seen.add(offer.target).size;
    return (await this.toolIndex).search(query, limit, isWanted);
  }

  async searchSkills(query: string, limit: number): Promise<ConnectedSkill[]> {
    this.skillIndex ??= SearchIndex.of(oncePerSkill(this.skills), ({ skill }) => skill);
    return (await this.skillIndex).search(query, limit);
  }

  /** The agent's prompt: its own instructions, those of its active skills, and the skills that it may open. */
  instructions(position: Position): string {
    const active = oncePerSkill(this.skills.filter((connected) => isRevealed(connected, position)));
    const byName = oncePerSkill(this.skills.filter(({ connection }) => connection.access === 'BY_NAME'))
      .filter(({ skill }) => !active.some((connected) => connected.skill === skill))
      .map(({ skill }) => `- ${skill.name}: ${skill.description}`);
    return [
      this.wiring.agent.instructions,
      ...active.map(({ skill }) => skill.instructions && `## Skill: ${skill.name}\n\n${skill.instructions}`),
      byName.length > 0 &&
        `## Skills you can open\n\nCall open_skill with a name before you use that skill.\n\n${byName.join('\n')}`,
    ]
      .filter(Boolean)
      .join('\n\n');
  }
}

export function isRevealed({ connection, skill }: Partial<Attachment>, position: Position): boolean {
  if (!connection || connection.access === 'ALWAYS_ON') return true;
  return skill
    ? position.openSkillIds.includes(skill.id)
    : position.foundConnectionIds.includes(connection.id);
}

/** The built-ins that lead the model to whatever these connections keep from its list, and past a call that waits for a person. */
export function guidesFor(connections: Connection[], wiring: Wiring): BuiltInName[] {
  const hidden = connections.filter(({ access }) => access !== 'ALWAYS_ON');
  const guides: BuiltInName[] = [];
  if (hidden.some(({ skillId }) => skillId !== null)) guides.push('open_skill');
  if (hidden.some(({ skillId, access }) => skillId !== null && access === 'BY_SEARCH'))
    guides.push('search_skills');
  if (hidden.some(({ skillId }) => skillId === null)) guides.push('search_tools');
  if (guides.length > 0) guides.push('call_tool');
  // These two hold in any state, since the session may move on while the person takes their time.
  if (modelMayWait(wiring)) guides.push('check_run');
  if (mayAskConsent(wiring)) guides.push('confirm_sign_in');
  return guides;
}

function oncePerSkill(skills: ConnectedSkill[]): ConnectedSkill[] {
  return [...new Map(skills.map((connected) => [connected.skill, connected])).values()];
}
