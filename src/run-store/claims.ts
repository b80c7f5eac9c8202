import { ERASED, subjectOf } from './run-owner.js';
import type { SqlEffect } from './run-writer.js';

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
  /** For a business key: the run that takes it, and alone can give it back. Such a claim is first in its list. */
  runId?: string;
  /** How long after it was taken the key is free again. */
  lastsSeconds?: number;
}

export type ClaimRefusal = 'repeat_limit' | 'duplicate_call' | 'key_taken' | 'too_many_waiting' | 'erased';

/** The scope of idempotency keys. A session's id is the scope of its tools' limits. */
export const REQUEST_SCOPE = 'request';
/** Stands in for an erased user's reply. The key stays taken, so that a retry cannot act again. */
export const ERASED_REPLY = 'erased';
/** The scope in which each account's id counts its waiting runs. */
export const WAITING_SCOPE = 'waiting';

export function keyScopeOf(accountId: number): string {
  return `once ${accountId}`;
}

// Any number that nothing else in the database uses for an advisory lock.
const KEYS_LOCK = 0x746f6f6c;

/**
 * SQL that locks all of an account's business keys until the commit. Keys come in any order, so a lock for
 * each could deadlock.
 */
export function lockKeysOf(accountId: string): string {
  return `pg_advisory_xact_lock(${KEYS_LOCK}, ${accountId})`;
}

export function lockKeys(accountId: number): SqlEffect {
  return { sql: `SELECT ${lockKeysOf('$1')}`, values: [accountId] };
}

/** SQL that gives back the claims in the JSON list that `source` selects. It locks them in the order in which they are taken. */
export function giveBack(source: string): string {
  return `
    UPDATE claims SET taken = taken - 1, run_id = NULL, expires_at = CASE WHEN run_id IS NOT NULL THEN now() END
    WHERE (scope, key) IN (
      SELECT claims.scope, claims.key FROM json_to_recordset((${source})::json) AS held (scope text, key text, "runId" text)
      JOIN claims ON claims.scope = held.scope COLLATE "C" AND claims.key = held.key COLLATE "C"
      WHERE claims.taken > 0 AND claims.run_id IS NOT DISTINCT FROM held."runId"
      ORDER BY 1, 2 FOR UPDATE OF claims
    )`;
}

/** The effects that give these places back. */
export function freeClaims(accountId: number, claims: Claim[]): SqlEffect[] {
  if (claims.length === 0) return [];
  const free = { sql: giveBack('$1'), values: [JSON.stringify(claims)] };
  return claims[0]?.runId ? [lockKeys(accountId), free] : [free];
}

/** Stores the replies that `source` selects as `key, reply, owner, session`. An upsert, because its plan always uses the index. */
export function storeReplies(source: string): string {
  return `
    INSERT INTO claims (scope, key, taken, expires_at, reply, subject)
    SELECT '${REQUEST_SCOPE}', key, 1, now(), CASE WHEN owner = ${ERASED} THEN '${ERASED_REPLY}' ELSE reply END, ${subjectOf('owner', 'session')}
    FROM (${source}) AS given (key, reply, owner, session) ORDER BY key COLLATE "C"
    ON CONFLICT (scope, key) DO UPDATE SET reply = excluded.reply, subject = excluded.subject`;
}

/** The key under which a session counts a tool's runs. */
export function repeatKeyOf(toolId: number | null): string {
  return `${toolId}:`;
}
