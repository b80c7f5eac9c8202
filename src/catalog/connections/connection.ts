import type { Approval } from '../tools/approval.js';
import type { Bindings } from '../tools/attachment.js';
import type { BuiltInName } from '../tools/built-ins.js';
import type { Trigger } from '../tools/trigger.js';

export const ACCESS = ['ALWAYS_ON', 'BY_NAME', 'BY_SEARCH'] as const;
export type Access = (typeof ACCESS)[number];

export interface ConnectionFields {
  agentId: string;
  toolId: number | null;
  builtIn: BuiltInName | null;
  skillId: number | null;
  /** Null for a skill, whose tools have their own. */
  trigger: Trigger | null;
  parameters: Bindings;
  /** On a connection to a skill, it holds for each of the skill's tools. */
  approval: Approval | null;
  access: Access;
  /** For a skill. Null means all. */
  states: string[] | null;
}

export interface Connection extends ConnectionFields {
  id: number;
  /** Where it stands among its agent's connections, if a file has put it elsewhere than its id would. */
  position: number | null;
  revision: number;
  createdAt: Date;
  updatedAt: Date;
}

export function rankOf({ id, position }: Pick<Connection, 'id' | 'position'>): number {
  return position ?? id;
}

/** Sorts an agent's connections into the order of connection. */
export function byRank(a: Connection, b: Connection): number {
  return rankOf(a) - rankOf(b) || a.id - b.id;
}
