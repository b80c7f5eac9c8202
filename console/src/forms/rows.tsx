import { Button, CloseButton, Divider, Group, Input, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { sentence } from '../ui/format';
import { type Field, itemsOf, ownErrorOf } from './field';
import { isSame } from './is-same';
import { asNewRow, rowIdOf, rowNameOf } from './row-marks';
import { removeRow, useUndo } from './undo';

interface Props<T> {
  field: Field<T[]>;
  noun: string;
  /** A new row. Without one, rows are neither added nor removed here. */
  blank?: NoInfer<T> | (() => NoInfer<T>);
  /** For rows of several lines. */
  divided?: boolean;
  hasLabels?: boolean;
  children: (item: Field<T>) => ReactNode;
}

export function Rows<T extends object>({
  field,
  noun,
  blank,
  divided,
  hasLabels,
  children,
}: Props<T>): ReactNode {
  const undo = useUndo(field);
  const remove = (row: T, index: number): void => {
    if (isSame(row, blank)) return field.set(field.value.toSpliced(index, 1));
    removeRow(field, undo, index, `${noun} ${rowNameOf(row) ?? index + 1}`);
  };
  return (
    <Stack gap="xs">
      {itemsOf(field).map((item, index) => (
        <Stack key={rowIdOf(item.value)} gap={4} role="group" aria-label={`${sentence(noun)} ${index + 1}`}>
          {divided && index > 0 && <Divider mb={6} color="var(--line)" />}
          <Group gap={6} wrap="nowrap" align="flex-start">
            <div className="field-row">{children(item)}</div>
            {blank && (
              <CloseButton
                mt={hasLabels ? 28 : 4}
                aria-label={`Remove ${noun} ${index + 1}`}
                onClick={() => remove(item.value, index)}
              />
            )}
          </Group>
          {ownErrorOf(item) && <Input.Error>{ownErrorOf(item)}</Input.Error>}
        </Stack>
      ))}
      {ownErrorOf(field) && <Input.Error>{ownErrorOf(field)}</Input.Error>}
      {undo.notice}
      {blank && (
        <Button
          variant="subtle"
          size="compact-sm"
          w="fit-content"
          leftSection={<IconPlus size={14} />}
          onClick={() =>
            field.set([...field.value, typeof blank === 'function' ? blank() : blank], [field.value.length])
          }
        >
          Add {noun}
        </Button>
      )}
    </Stack>
  );
}

/** Names an input in a row, where a label above each would crowd it. */
export const named = (name: string): { 'aria-label': string; placeholder: string } => ({
  'aria-label': name,
  placeholder: name,
});

/** Shows a row for each name that the list lacks. The rows join the draft with the next change to it. */
export function withSuggestedRows<T extends { name: string }>(
  field: Field<T[]>,
  suggested: NoInfer<T>[],
): Field<T[]> {
  const idOf = ({ name }: T): string => `suggested ${name}`;
  const lacking = suggested.filter(
    (row) => !field.value.some((own) => own.name === row.name || rowIdOf(own) === idOf(row)),
  );
  return { ...field, value: [...field.value, ...lacking.map((row) => asNewRow(row, idOf(row)))] };
}
