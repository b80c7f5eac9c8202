import type { ComboboxItem, OptionsFilter } from '@mantine/core';

/** Whether the text holds every word of the search, so that "post message" finds `postMessage`. */
export function matchesSearch(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/[\s_]+/)
    .every((word) => lower.includes(word));
}

/** The same search for every list of options. */
export const filterOptions: OptionsFilter = ({ options, search, limit }) => {
  let room = limit;
  const matches = ({ label }: ComboboxItem): boolean => matchesSearch(label, search) && room-- > 0;
  return options
    .map((option) => ('group' in option ? { ...option, items: option.items.filter(matches) } : option))
    .filter((option) => 'group' in option || matches(option));
};
