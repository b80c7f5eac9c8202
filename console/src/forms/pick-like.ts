/** The part of a resource that a form edits: its values for the fields that `blank` has. */
export function pickLike<T extends object>(blank: T, resource: NoInfer<T>): T {
  return Object.fromEntries(Object.keys(blank).map((key) => [key, resource[key as keyof T]])) as T;
}
