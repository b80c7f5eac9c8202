import { DomainError } from '../errors/errors.js';

/** A write may say which revision its writer read. */
export interface Revised {
  revision?: number | null;
}

/** The request's `If-Match`, as the revisions that it names. */
export interface Precondition {
  ifMatch?: string[];
}

/** Refuses a write that was made from an older read. Call it inside the transaction that writes. */
export function requireRevision(
  noun: string,
  current: number,
  { ifMatch }: Precondition,
  { revision }: Revised = {},
): void {
  const refuse = (code: 'conflict' | 'precondition_failed'): DomainError =>
    new DomainError(
      code,
      `The ${noun} has changed since it was read, and is now at revision ${current}. Read it again, and make the change anew`,
      { reason: 'stale', revision: current },
    );
  if (ifMatch && !ifMatch.includes(String(current))) throw refuse('precondition_failed');
  if ((revision ?? current) !== current) throw refuse('conflict');
}
