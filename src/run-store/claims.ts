import type { RunErrorCode } from './run-states.js';
import type { Effect } from './run-writer.js';

/** One of a limited number of uses of a key, such as one of a tool's repeats. The database's `take_claims` takes a list of them, all or none. */
export interface Claim<Refusal extends string = ClaimRefusal> {
  scope: string;
  key: string;
  /** How many places the key has. With `null` it only counts. */
  most: number | null;
  /** What `take_claims` returns when they are all taken. */
  refusal: Refusal;
  /** The session with which the claim is deleted. */
  sessionId?: string;
  /** How long after it was taken the key is free again. */
  lastsSeconds?: number;
}

export type ClaimRefusal = Extract<RunErrorCode, 'repeat_limit' | 'duplicate_call'>;

/** The scope of idempotency keys. A session's id is the scope of its tools' limits. */
export const REQUEST_SCOPE = 'request';

/** The effect that gives a place back. */
export function freeClaim({ scope, key }: Claim): Effect {
  return {
    sql: 'UPDATE claims SET taken = taken - 1 WHERE scope = $1 AND key = $2 AND taken > 0',
    values: [scope, key],
  };
}

/** Stores the replies that `source` selects as `key, reply`. An upsert, because its plan always uses the index. */
export function storeReplies(source: string): string {
  return `
    INSERT INTO claims (scope, key, taken, expires_at, reply)
    SELECT '${REQUEST_SCOPE}', key, 1, now(), reply FROM (${source}) AS given (key, reply) ORDER BY key COLLATE "C"
    ON CONFLICT (scope, key) DO UPDATE SET reply = excluded.reply`;
}
