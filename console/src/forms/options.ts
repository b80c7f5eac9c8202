import { sentence } from '../ui/format';

export interface Option {
  value: string;
  label: string;
}

/** Things that share a name are told apart by their call name or their id. */
export function byName(items: { id: string | number; name: string; callName?: string }[] = []): Option[] {
  const counts = new Map<string, number>();
  for (const { name } of items) counts.set(name, (counts.get(name) ?? 0) + 1);
  return items.map(({ id, name, callName }) => ({
    value: String(id),
    label: counts.get(name) === 1 ? name : `${name} (${callName ?? `#${id}`})`,
  }));
}

export const labelled = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));
export const spelled = (values: readonly string[]): Option[] =>
  values.map((value) => ({ value, label: sentence(value) }));
