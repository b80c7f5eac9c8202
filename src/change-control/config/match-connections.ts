import { byRank, type Connection, rankOf } from '../../catalog/connections/connection.js';
import type { Trigger } from '../../catalog/tools/trigger.js';
import { toCanonicalJson } from '../../common/json.js';
import { groupBy } from '../../common/lists.js';
import type { Stored } from '../catalogue.js';
import { type ConnectionDoc, connectionForm } from '../documents/connection-document.js';
import { omitDefaults } from '../documents/document.js';
import { toTriggerDoc, withholdBindings } from '../documents/parts.js';

type StoredConnection = Stored<'CONNECTION'>;

// Positions this close together leave no room for another between them.
const SMALLEST_GAP = 1e-6;

/**
 * Finds the stored connection that each of a file's stands for, so that it keeps its id, its usage and its secrets.
 * Of several to one tool, it prefers the one that is the same, then one with the same trigger, then the first.
 */
export function matchConnections(
  docs: ConnectionDoc[],
  stored: StoredConnection[],
): (StoredConnection | undefined)[] {
  const ends = ({ toolId, builtIn, skillId }: ConnectionDoc): unknown[] => [
    toolId ?? null,
    builtIn ?? null,
    skillId ?? null,
  ];
  const moment = ({ trigger, states }: ConnectionDoc): unknown[] => [
    trigger && toTriggerDoc(trigger as Trigger),
    states,
  ];
  const likenesses: ((doc: ConnectionDoc) => unknown)[] = [
    (doc) => omitDefaults({ ...withholdBindings(doc), position: null }, connectionForm.defaults),
    (doc) => [ends(doc), moment(doc)],
    ends,
  ];
  const matches = docs.map((): StoredConnection | undefined => undefined);
  const free = new Set(stored.toSorted((a, b) => byRank(a.resource, b.resource)));
  for (const likeness of likenesses) {
    const alike = groupBy(free, ({ doc }) => toCanonicalJson(likeness(doc)));
    for (const [index, doc] of docs.entries()) {
      const match = matches[index] ?? alike.get(toCanonicalJson(likeness(doc)))?.shift();
      if (match) free.delete((matches[index] = match));
    }
  }
  return matches;
}

/** The positions that put connections in this order, with as few of them moved as can be. */
export function arrange(connections: Pick<Connection, 'id' | 'position'>[]): (number | null)[] {
  const ranks = connections.map(rankOf);
  const positions = connections.map(({ position }) => position);
  let previous = -1;
  for (const next of [...longestRise(ranks), ranks.length]) {
    // Below the next whole number, since a connection that is made later must still come last.
    const low = ranks[previous] ?? 0;
    const gap = ((ranks[next] ?? Math.floor(low) + 1) - low) / (next - previous);
    if (next - previous > 1 && gap < SMALLEST_GAP)
      return ranks.map((_, index) => (index + 1) / (ranks.length + 1));
    for (let index = previous + 1; index < next; index++) positions[index] = low + gap * (index - previous);
    previous = next;
  }
  return positions;
}

/** The indexes of a longest rising subsequence. */
function longestRise(numbers: number[]): number[] {
  const ends: number[] = [];
  const before = numbers.map((number, index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((numbers[ends[middle] as number] as number) < number) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return ends[low - 1];
  });
  const indexes: number[] = [];
  for (let index = ends.at(-1); index !== undefined; index = before[index]) indexes.push(index);
  return indexes.reverse();
}
