import { Group, Pagination, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { count } from './format';
import { useAddressParams } from './use-params';

const PAGE_SIZE = 50;

interface Props<T> {
  rows: T[];
  noun: string;
  children: (rows: T[]) => ReactNode;
}

/** One import can bring a thousand tools, which is too many rows to draw at once. */
export function Paged<T>({ rows, noun, children }: Props<T>): ReactNode {
  const [params, setParams] = useAddressParams();
  const total = Math.ceil(rows.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(total, Number(params.page) || 1));
  return (
    <>
      {children(rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE))}
      <Group justify="space-between">
        <Text size="xs" c="dimmed" role="status">
          {count(rows.length, noun)}
        </Text>
        <Pagination
          size="sm"
          total={total}
          value={page}
          hideWithOnePage
          withControls={false}
          onChange={(next) => setParams({ page: String(next) })}
        />
      </Group>
    </>
  );
}
