/**
 * Stands for a secret in a file or a change. Where the target has no secret to put in its place, it is stored
 * as it is, and whatever would send it fails instead. It is valid in any part of a template, and is too long
 * to pass for a filler password and too short to pass for a token.
 */
export const WITHHELD = '__SECRET_WITHHELD__';

/** Whether this is text that still lacks a secret. */
export function lacksSecret(value: unknown): value is string {
  return typeof value === 'string' && value.includes(WITHHELD);
}

export function isSet<T>(value: T | undefined): value is T {
  return value !== undefined && value !== WITHHELD;
}

export function describeLack(subject: string): string {
  return `${subject} has no secret yet, since it was applied or reverted without one. Give it its secret`;
}
