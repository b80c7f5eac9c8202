import { ActionIcon, CloseButton, TextInput, type TextInputProps } from '@mantine/core';
import { IconArrowBackUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { errorOf, type Field } from './field';

interface Props extends TextInputProps {
  field: Field<string | null | undefined>;
  isStored?: boolean | null;
  canClear?: boolean;
}

/** Left empty it sends nothing, which keeps the stored secret. Only its button sends the `null` that clears it. */
export function SecretInput({ field, isStored, canClear, placeholder, ...input }: Props): ReactNode {
  const isCleared = field.value === null;
  const button = isCleared ? (
    <ActionIcon
      size="sm"
      variant="subtle"
      color="gray"
      aria-label="Keep the stored value"
      onClick={() => field.set(undefined)}
    >
      <IconArrowBackUp size={16} />
    </ActionIcon>
  ) : (
    <CloseButton size="sm" aria-label="Clear the stored value" onClick={() => field.set(null)} />
  );
  return (
    <TextInput
      {...input}
      type="password"
      autoComplete="new-password"
      placeholder={!isStored ? placeholder : isCleared ? 'Saving erases it' : 'Stored. Type to replace'}
      value={field.value ?? ''}
      error={errorOf(field)}
      onChange={(event) => field.set(event.target.value || undefined)}
      rightSectionPointerEvents="all"
      rightSection={isStored && canClear && button}
    />
  );
}
