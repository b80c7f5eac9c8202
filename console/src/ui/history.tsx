import { Button } from '@mantine/core';
import {
  type InfiniteData,
  useInfiniteQuery,
  type UseInfiniteQueryOptions,
  type UseInfiniteQueryResult,
} from '@tanstack/react-query';
import type { Page, Toolyard } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useAuth } from '../auth/auth';

type Options<T> = UseInfiniteQueryOptions<Page<T>, Error, T[], unknown[], string>;

const toRows = <T,>({ pages }: InfiniteData<Page<T>>): T[] => pages.flatMap(({ results }) => results);

/** Reads a list that runs from the newest back, a page at a time. Its data is all the rows so far. */
export function useHistory<T>(
  queryKey: unknown[],
  read: (client: Toolyard, cursor: string | undefined, signal: AbortSignal) => Promise<Page<T>>,
  options?: Pick<Options<T>, 'placeholderData' | 'refetchInterval'>,
): UseInfiniteQueryResult<T[]> {
  const { client } = useAuth();
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => read(client, pageParam || undefined, signal),
    initialPageParam: '',
    getNextPageParam: ({ nextCursor }) => nextCursor,
    select: toRows,
    ...options,
  });
}

export function LoadOlder({
  history,
  nouns,
  label = 'Load older',
}: {
  history: UseInfiniteQueryResult;
  nouns: string;
  label?: string;
}): ReactNode {
  if (!history.hasNextPage) return null;
  return (
    <Button
      variant="default"
      size="xs"
      w="fit-content"
      loading={history.isFetchingNextPage}
      onClick={() => void history.fetchNextPage()}
    >
      {label} {nouns}
    </Button>
  );
}
