/** What a write may say of each field: nothing to keep it, `null` to reset it, or a value. */
export type Changes<T> = { [Field in keyof T]?: T[Field] | null };

/** Applies the changes to the fields that `defaults` names. */
export function applyChanges<T extends object>(
  defaults: T,
  current: NoInfer<T> | undefined,
  changes: Changes<NoInfer<T>>,
): T {
  const result = { ...defaults };
  for (const field of Object.keys(defaults) as (keyof T)[]) {
    const given = changes[field];
    result[field] = given === undefined ? (current ?? defaults)[field] : (given ?? defaults[field]);
  }
  return result;
}

/** The indexes of items whose name an earlier item has. */
export function findRepeats(names: string[]): number[] {
  const seen = new Set<string>();
  return names.flatMap((name, index) => (seen.size === seen.add(name).size ? [index] : []));
}
