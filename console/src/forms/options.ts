import { sentence } from '../ui/format';

export interface Option {
  value: string;
  label: string;
}

export const byName = (items: { id: string | number; name: string }[] = []): Option[] =>
  items.map(({ id, name }) => ({ value: String(id), label: name }));
export const labelled = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));
export const spelled = (values: readonly string[]): Option[] =>
  values.map((value) => ({ value, label: sentence(value) }));
