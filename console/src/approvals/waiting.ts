import type { Page, Schemas } from '@toolyard/sdk';
import { type Read, useRead } from '../api/hooks';

const COUNTED = 100;

/** The newest runs that wait. The menu and the Approvals screen share the read. */
export const useWaiting = (): Read<Page<Schemas['LogEntry']>> =>
  useRead(
    ['waiting'],
    (client, signal) => client.logs.list({ status: 'AWAITING_APPROVAL', limit: COUNTED }, { signal }),
    {
      refetchInterval: 5000,
    },
  );

export const describeCount = ({ results, nextCursor }: Page<unknown>): string =>
  `${results.length}${nextCursor ? '+' : ''}`;
