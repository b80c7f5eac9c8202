import { keepPreviousData } from '@tanstack/react-query';
import type { Page, Schemas } from '@toolyard/sdk';
import { type Read, useRead } from '../api/hooks';

const STEP = 100;
const MAX_PAGE = 1000;

/** The newest runs that wait, at least as many as are wanted. The menu and the Approvals screen share the read. */
export function useWaiting(wanted = 1): Read<Page<Schemas['LogEntry']>> {
  const limit = Math.min(Math.ceil(wanted / STEP) * STEP, MAX_PAGE);
  return useRead(
    ['waiting', limit],
    (client, signal) => client.logs.list({ status: 'AWAITING_APPROVAL', limit }, { signal }),
    {
      refetchInterval: 5000,
      placeholderData: keepPreviousData,
    },
  );
}

export const describeCount = ({ results, nextCursor }: Page<unknown>): string =>
  `${results.length}${nextCursor ? '+' : ''}`;
