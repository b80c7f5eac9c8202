import { Box, type MantineBreakpoint, Paper, Table, VisuallyHidden } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';

export interface Column<T> {
  title: string;
  cell: (row: T) => ReactNode;
  /** Narrower screens leave it out. */
  from?: MantineBreakpoint;
  align?: 'right';
  width?: number;
  hideTitle?: boolean;
}

interface Props<T> {
  label: string;
  rows: T[];
  columns: Column<T>[];
  rowKey: (row: T) => string | number;
  /** What an expanded row shows beneath itself. */
  below?: (row: T) => ReactNode;
}

export function DataTable<T>({ label, rows, columns, rowKey, below }: Props<T>): ReactNode {
  const renderRow = (row: T): ReactNode => {
    const more = below?.(row);
    return (
      <Fragment key={rowKey(row)}>
        <Table.Tr>
          {columns.map(({ title, cell, from, align }) => (
            <Table.Td key={title} visibleFrom={from} ta={align}>
              {cell(row)}
            </Table.Td>
          ))}
        </Table.Tr>
        {more && (
          <Table.Tr bg="var(--canvas)">
            <Table.Td colSpan={columns.length}>{more}</Table.Td>
          </Table.Tr>
        )}
      </Fragment>
    );
  };
  return (
    <Paper withBorder>
      <Box pos="relative" style={{ overflowX: 'auto' }}>
        <Table aria-label={label} verticalSpacing="xs" horizontalSpacing="sm" tabularNums>
          <Table.Thead>
            <Table.Tr>
              {columns.map(({ title, from, align, width, hideTitle }) => (
                <Table.Th key={title} visibleFrom={from} ta={align} w={width}>
                  {hideTitle ? <VisuallyHidden>{title}</VisuallyHidden> : title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>{rows.map(renderRow)}</Table.Tbody>
        </Table>
      </Box>
    </Paper>
  );
}
