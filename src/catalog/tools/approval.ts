import { applyChanges, type Changes } from '../../common/changes.js';
import type { Issue } from '../../common/issue.js';
import type { Json } from '../../common/json.js';
import type { Argument } from '../../templates/definition.js';
import { checkCondition } from './check-condition.js';
import { isSurelyFalse } from './condition.js';

export const DECIDERS = ['STAFF', 'HOST'] as const;
export type Decider = (typeof DECIDERS)[number];

/** Who must say yes before a call is sent, and how long it waits for them. */
export interface Demand {
  by: Decider;
  expiresInSeconds: number;
}

/** A rule that makes calls wait. With no `when`, every call does. */
export interface Approval extends Demand {
  when: string | null;
}

export type ApprovalInput = Changes<Approval>;

export const DEFAULT_APPROVAL: Approval = { when: null, by: 'STAFF', expiresInSeconds: 86_400 };

/** The rule after a write. One that is given replaces the stored one whole. */
export function mergeApproval(
  given: ApprovalInput | null | undefined,
  stored?: Approval | null,
): Approval | null {
  if (given === undefined) return stored ?? null;
  return (
    given &&
    applyChanges(DEFAULT_APPROVAL, undefined, { ...given, when: given.when?.trim() ? given.when : null })
  );
}

/** `owner` names the tool, where the rule is not the tool's own. */
export function checkApproval(approval: Approval | null, declared: Argument[], owner?: string): Issue[] {
  const names = declared.map(({ name }) => name);
  const mistake = approval?.when && checkCondition(approval.when, names);
  if (!mistake) return [];
  const message = `approval.when is not valid${owner ? ` for ${owner}` : ''} at position ${mistake.at + 1}: ${mistake.problem}`;
  return [{ path: ['approval', 'when'], message, code: 'invalid_value' }];
}

/** The strictest demand among the rules that hold for these arguments, if any does. */
export function demandOf(rules: Approval[], values: ReadonlyMap<string, Json>): Demand | undefined {
  const holding = rules.filter(({ when }) => !when || !isSurelyFalse(when, Object.fromEntries(values)));
  if (holding.length === 0) return undefined;
  return {
    by: holding.some(({ by }) => by === 'STAFF') ? 'STAFF' : 'HOST',
    expiresInSeconds: Math.min(...holding.map(({ expiresInSeconds }) => expiresInSeconds)),
  };
}
