import { keepPreviousData } from '@tanstack/react-query';
import { type operations, stringifyJson } from '@toolyard/sdk';
import { useEffect, useMemo, useState } from 'react';
import { useHistory } from '../ui/history';
import type { Summary } from './labels';

export type ChangeFilter = NonNullable<operations['listChanges']['parameters']['query']>;

/** A row of a list: one change, or all those of a large request. */
export interface Entry {
  change: Summary;
  folded?: Summary[];
  /** Whether the request may have more changes than have been read. */
  isPartial?: boolean;
}

export interface Changes {
  data: Entry[] | undefined;
  error: Error | null;
  refetch: () => Promise<unknown>;
  isReading: boolean;
  /** Absent when there are no older ones. */
  showOlder?: () => void;
}

const ROWS_PER_SCREEN = 50;
const MAX_READ_PER_SCREEN = 10_000;
const MAX_UNFOLDED = 5;

function fold(changes: Summary[], hasOlder: boolean): Entry[] {
  const batches = new Map<string, Summary[]>();
  for (const change of changes)
    if (!batches.get(change.batchId)?.push(change)) batches.set(change.batchId, [change]);
  return [...batches.values()].flatMap((batch, index): Entry[] =>
    batch.length > MAX_UNFOLDED
      ? [{ change: batch[0]!, folded: batch, isPartial: hasOlder && index === batches.size - 1 }]
      : batch.map((change) => ({ change })),
  );
}

/**
 * Reads changes, newest first, with each large request folded into one row. The API pages by changes,
 * so this reads on until it has a screenful of rows, and one import does not hide all that came before it.
 */
export function useChanges(filter: ChangeFilter): Changes {
  const history = useHistory(
    ['changes', filter],
    (client, cursor, signal) =>
      client.changes.list({ ...filter, cursor, limit: cursor ? 1000 : 200 }, { signal }),
    { placeholderData: keepPreviousData },
  );
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = history;
  const [asked, setAsked] = useState({ of: '', screens: 1 });
  const of = stringifyJson(filter);
  const screens = asked.of === of ? asked.screens : 1;
  const rows = screens * ROWS_PER_SCREEN;

  const entries = useMemo(
    () => data && (filter.batchId ? data.map((change) => ({ change })) : fold(data, hasNextPage)),
    [data, filter.batchId, hasNextPage],
  );
  const isShort = (entries?.length ?? 0) <= rows && (data?.length ?? 0) < screens * MAX_READ_PER_SCREEN;
  const readsOn = hasNextPage && isShort && !error;
  useEffect(() => {
    if (readsOn && !isFetching) void fetchNextPage();
  }, [readsOn, isFetching, fetchNextPage, data]);

  const showOlder = (): void => (error ? void refetch() : setAsked({ of, screens: screens + 1 }));
  return {
    data: entries?.slice(0, rows),
    error,
    refetch,
    isReading: readsOn,
    showOlder: hasNextPage || (entries?.length ?? 0) > rows ? showOlder : undefined,
  };
}
