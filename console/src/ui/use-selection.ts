import { useState } from 'react';

export interface Selection<T> {
  /** The selected rows, on every page of the list. */
  rows: T[];
  has: (row: T) => boolean;
  set: (rows: T[], isOn: boolean) => void;
}

/** Which rows of a list are selected. One that leaves the list is forgotten, so nothing acts on what a filter hides. */
export function useSelection<T extends { id: number }>(listed: T[]): Selection<T> {
  const [ids, setIds] = useState<ReadonlySet<number>>(new Set());
  const rows = listed.filter(({ id }) => ids.has(id));
  if (rows.length < ids.size) setIds(new Set(rows.map(({ id }) => id)));
  return {
    rows,
    has: ({ id }) => ids.has(id),
    set(some, isOn) {
      const next = new Set(ids);
      for (const { id } of some) next[isOn ? 'add' : 'delete'](id);
      setIds(next);
    },
  };
}
