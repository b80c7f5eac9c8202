import { Button, Skeleton, Stack } from '@mantine/core';
import { IconMapOff } from '@tabler/icons-react';
import { ToolyardError } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { Empty } from './empty';
import { Failure } from './notices';

interface Props<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => Promise<unknown> };
  children: (data: T) => ReactNode;
}

/** What was read stays through a failed refresh, so that a blip costs nobody their unsaved form. */
export function Loaded<T>({ query, children }: Props<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  if (query.error instanceof ToolyardError && query.error.code === 'not_found') {
    return (
      <Empty
        icon={IconMapOff}
        title={query.error.message}
        hint="It may have been deleted, or belong to another account."
      />
    );
  }
  return (
    <Stack gap="xs">
      <Failure error={query.error} />
      <Button variant="default" w="fit-content" onClick={() => void query.refetch()}>
        Try again
      </Button>
    </Stack>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack gap="xs" role="status" aria-label="Loading" aria-busy>
      {[0, 1, 2].map((row) => (
        <Skeleton key={row} h={44} />
      ))}
    </Stack>
  );
}
