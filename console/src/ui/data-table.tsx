import './data-table.css';
import { Paper, Table, VisuallyHidden } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';

export interface Column<T> {
  title: string;
  cell: (row: T) => ReactNode;
  /** A narrow table leaves it out. */
  isMinor?: boolean;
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
          {columns.map(({ title, cell, isMinor, align, hideTitle }, index) => (
            <Table.Td
              key={title}
              data-minor={isMinor}
              data-title={index > 0 && !hideTitle ? title : undefined}
              ta={align}
            >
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
      <div className="data-table">
        <Table aria-label={label} verticalSpacing="xs" horizontalSpacing="sm" tabularNums>
          <Table.Thead>
            <Table.Tr>
              {columns.map(({ title, isMinor, align, width, hideTitle }) => (
                <Table.Th key={title} data-minor={isMinor} ta={align} w={width}>
                  {hideTitle ? <VisuallyHidden>{title}</VisuallyHidden> : title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>{rows.map(renderRow)}</Table.Tbody>
        </Table>
      </div>
    </Paper>
  );
}
