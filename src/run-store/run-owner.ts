import { DomainError } from '../platform/errors/errors.js';

/** One of the people whom an agent serves. */
export interface User {
  /** What rows refer to. An erased user's is never used again, even if their `id` returns. */
  ref: number;
  /** The host's own name for them. */
  id: string;
}

/** What the database's `owner_of` gives for a user who has been erased. */
export const ERASED = 0;

/** SQL for the user whom a write is about. See `owner_of` in the migration that adds users. */
export function ownerOf(userRef: string, sessionId: string): string {
  return `CASE WHEN ${userRef} IS NOT NULL OR ${sessionId} IS NOT NULL THEN owner_of(${userRef}, ${sessionId}) END`;
}

/** SQL for the name under which an erasure finds a user's idempotent replies. Until a session has a user, its id stands in. */
export function subjectOf(owner: string, sessionId = 'NULL'): string {
  return `coalesce('user ' || ${owner}, ${sessionId})`;
}

/** SQL for the name of an erased run's tool. A model made up the name of an unknown tool, so it may hold the user's data. */
export function erasedToolName(toolId: string, errorCode: string, toolName: string): string {
  return `CASE WHEN ${toolId} IS NULL AND ${errorCode} = 'tool_unavailable' THEN 'unknown' ELSE ${toolName} END`;
}

/**
 * SQL that notes the users' sessions in `gone` as deleted. A call still in flight could no longer be traced to its
 * user, and so would escape an erasure. This makes it store no content.
 */
export const NOTE_GONE = `INSERT INTO erased_sessions SELECT id, now() + interval '1 day' FROM gone WHERE user_ref IS NOT NULL`;

export class UserErasedError extends DomainError {
  constructor() {
    super('conflict', 'The user has been erased meanwhile, so nothing was sent', { reason: 'erased' });
  }
}
