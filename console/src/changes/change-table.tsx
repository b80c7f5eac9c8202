import { Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { type Column, DataTable } from '../ui/data-table';
import { count } from '../ui/format';
import { TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Failure } from '../ui/notices';
import { Time } from '../ui/time';
import { describeMany, RESOURCE_TYPES, type Summary } from './labels';
import { ResourceLink } from './resources';
import type { Changes, Entry } from './use-changes';

interface Props {
  changes: Changes;
  /** What opens a change. */
  opener: (change: Summary) => ReactNode;
  below?: (change: Summary) => ReactNode;
  /** Whether the changes are all to one resource, which then needs no column. */
  isOfOne?: boolean;
  empty: ReactNode;
}

const RESOURCE: Column<Entry> = {
  title: 'Resource',
  cell: ({ change, folded }) =>
    folded ? (
      describeMany(folded)
    ) : (
      <>
        <ResourceLink change={change} />
        <Text size="xs" c="dimmed">
          {RESOURCE_TYPES[change.resourceType]}
        </Text>
      </>
    ),
};

const WHO_AND_WHEN: Column<Entry>[] = [
  { title: 'By', width: 150, cell: ({ change }) => <span className="user-text">{change.by}</span> },
  {
    title: 'Time',
    align: 'right',
    cell: ({ change }) => (
      <Text c="dimmed" style={{ whiteSpace: 'nowrap' }}>
        <Time value={change.at} />
      </Text>
    ),
  },
];

export function ChangeTable({ changes, opener, below, isOfOne, empty }: Props): ReactNode {
  const what: Column<Entry> = {
    title: 'Change',
    cell: ({ change, folded, isPartial }) =>
      folded ? (
        <TextLink to={`/activity?batchId=${change.batchId}`}>
          {isPartial && 'At least '}
          {count(folded.length, 'change')} in one request
        </TextLink>
      ) : (
        opener(change)
      ),
  };
  return (
    <Loaded query={changes}>
      {(rows) =>
        rows.length === 0 ? (
          empty
        ) : (
          <Stack gap="xs">
            <DataTable
              label="Changes"
              rows={rows}
              columns={[what, ...(isOfOne ? [] : [RESOURCE]), ...WHO_AND_WHEN]}
              rowKey={({ change }) => change.id}
              below={({ change, folded }) => !folded && below?.(change)}
            />
            <Failure error={changes.error} />
            {changes.showOlder && (
              <Button
                variant="default"
                size="xs"
                w="fit-content"
                loading={changes.isReading}
                onClick={changes.showOlder}
              >
                Load older changes
              </Button>
            )}
          </Stack>
        )
      }
    </Loaded>
  );
}
