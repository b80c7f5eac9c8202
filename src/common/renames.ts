import type { Issue } from './issue.js';

export interface Renamable {
  name: string;
  /** The name under which the entry is stored, where the write gives it a new one. */
  previousName?: string | null;
}

/** Returns the stored entries under the names that a write gives them, so that each keeps what a read leaves out. */
export function followRenames<T extends { name: string }>(given: Renamable[], stored: T[]): T[] {
  const storedNames = new Set(stored.map(({ name }) => name));
  const newNames = new Map(
    given.flatMap(({ name, previousName }) =>
      previousName && storedNames.has(previousName) ? [[previousName, name] as const] : [],
    ),
  );
  const taken = new Set(newNames.values());
  return stored.flatMap((entry) => {
    const name = newNames.get(entry.name);
    if (name !== undefined) return { ...entry, name };
    return taken.has(entry.name) ? [] : entry;
  });
}

/** A rename that is already stored is no mistake, so the same write can be sent twice. */
export function checkRenames(given: Renamable[], stored: { name: string }[], field: string): Issue[] {
  const storedNames = new Set(stored.map(({ name }) => name));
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
    if (storedNames.has(previousName) || storedNames.has(name)) return [];
    return issue(`Nothing is stored under "${previousName}", so it cannot become "${name}"`);
  });
}
