import type { Issue } from './issue.js';

export interface Renamable {
  name: string;
  /** The name under which the entry is stored, where the write gives it a new one. */
  previousName?: string | null;
}

/** Returns the new names that a write gives, by the stored ones. */
export function newNamesOf(given: Renamable[], stored: { name: string }[]): Map<string, string> {
  const storedNames = new Set(stored.map(({ name }) => name));
  return new Map(
    given.flatMap(({ name, previousName }) =>
      previousName && storedNames.has(previousName) ? [[previousName, name] as const] : [],
    ),
  );
}

/** Returns the stored entries under the names that a write gives them, so that each keeps what a read leaves out. */
export function followRenames<T extends { name: string }>(given: Renamable[], stored: T[]): T[] {
  const newNames = newNamesOf(given, stored);
  return stored.map((entry) => ({ ...entry, name: newNames.get(entry.name) ?? entry.name }));
}

/** A rename that is already stored is no mistake. One onto another stored entry is, since that one's secret would go. */
export function checkRenames(given: Renamable[], stored: { name: string }[], field: string): Issue[] {
  const storedNames = new Set(stored.map(({ name }) => name));
  const leaving = new Set(given.map(({ previousName }) => previousName));
  const renamed = new Set<string>();
  return given.flatMap(({ name, previousName }, index) => {
    if (!previousName) return [];
    const issue = (message: string): Issue => ({
      path: [field, index, 'previousName'],
      message,
      code: 'invalid_reference',
    });
    if (renamed.has(previousName)) return issue(`"${previousName}" is renamed twice`);
    renamed.add(previousName);
    if (storedNames.has(previousName) && storedNames.has(name) && !leaving.has(name))
      return issue(
        `"${name}" is stored already. Remove it in a save of its own, and then rename "${previousName}"`,
      );
    if (storedNames.has(previousName) || storedNames.has(name)) return [];
    return issue(`Nothing is stored under "${previousName}", so it cannot become "${name}"`);
  });
}
