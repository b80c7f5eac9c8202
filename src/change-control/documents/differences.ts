import { isSameJson, type Json } from '../../common/json.js';
import { WITHHELD } from '../../templates/withheld.js';
import type { Doc } from './document.js';
import { describePlace, isRecord, labelItems, type Place } from './places.js';

/** One value that differs between two documents. A side that lacks it is left out. */
export interface Difference {
  path: string;
  before?: Json;
  after?: Json;
}

export function findDifferences(before: unknown, after: unknown, place: Place = []): Difference[] {
  if (before === after || (before !== undefined && after !== undefined && isSameJson(before, after)))
    return [];
  if (isRecord(before) && isRecord(after)) {
    const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    return keysOf(old, now).flatMap((name) =>
      findDifferences(old.get(name), now.get(name), [...place, name]),
    );
  }
  const [oldItems = [], newItems = []] = [before, after];
  if (isListOfRecords(oldItems) && isListOfRecords(newItems) && oldItems.length + newItems.length > 0)
    return compareItems(labelItems(oldItems), labelItems(newItems), place);
  return [{ path: describePlace(place), before: before as Json, after: after as Json }];
}

function compareItems(old: Map<string, unknown>, now: Map<string, unknown>, place: Place): Difference[] {
  const before = [...old.keys()].filter((item) => now.has(item));
  const after = [...now.keys()].filter((item) => old.has(item));
  return [
    ...keysOf(old, now).flatMap((item) =>
      findDifferences(old.get(item), now.get(item), [...place, { item }]),
    ),
    ...(isSameJson(before, after) ? [] : [{ path: `${describePlace(place)} (order)`, before, after }]),
  ];
}

function keysOf(a: Map<string, unknown>, b: Map<string, unknown>): string[] {
  return [...new Set([...a.keys(), ...b.keys()])];
}

function isListOfRecords(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every(isRecord);
}

/** The fields in which two documents differ. */
export function findChangedFields(before: Doc, after: Doc, isSame = isSameJson): string[] {
  return Object.keys({ ...before, ...after }).filter((field) => !isSame(before[field], after[field]));
}

/** Whether two values are the same but for their secrets, which a revert leaves as they are. */
export function isSameButForSecrets(a: unknown, b: unknown): boolean {
  if ([a, b].every((value) => value === undefined || value === WITHHELD)) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isSameButForSecrets(item, b[index]));
  if (!isRecord(a) || !isRecord(b)) return isSameJson(a, b);
  // An entry that holds a secret is marked for that reason alone.
  const holdsSecret = [a, b].some((entry) => Object.values(entry).includes(WITHHELD));
  return findChangedFields(a, b, isSameButForSecrets).every((field) => holdsSecret && field === 'secret');
}
