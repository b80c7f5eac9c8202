import { ExactDecimal } from '@toolyard/sdk';

export type Members = Record<string, unknown>;

export function hasMembers(value: unknown): value is Members {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function isRows(value: unknown): value is Members[] {
  return Array.isArray(value) && value.every(hasMembers);
}

/** Reads only what the object itself has, since a person may name a thing `constructor`. */
export function memberOf<T>(object: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export const keysOf = (...objects: object[]): string[] => [
  ...new Set(objects.flatMap((one) => Object.keys(one))),
];

/** Whether two values would be sent alike, whatever the order of their members. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  if (hasMembers(a) && hasMembers(b))
    return keysOf(a, b).every((key) => isSame(memberOf(a, key), memberOf(b, key)));
  return a instanceof ExactDecimal && b instanceof ExactDecimal && a.digits === b.digits;
}
