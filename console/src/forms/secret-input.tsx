import { CloseButton, TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { errorOf, type Field } from './field';

interface Props extends TextInputProps {
  field: Field<string | null | undefined>;
  isStored?: boolean | null;
  canClear?: boolean;
}

/** Left empty it sends nothing, which keeps the stored secret. Only its button sends the `null` that clears it. */
export function SecretInput({ field, isStored, canClear, placeholder, ...input }: Props): ReactNode {
  const isKept = isStored && field.value !== null;
  return (
    <TextInput
      {...input}
      type="password"
      autoComplete="new-password"
      placeholder={isKept ? 'Stored. Type to replace' : placeholder}
      value={field.value ?? ''}
      error={errorOf(field)}
      onChange={(event) => field.set(event.target.value || undefined)}
      rightSectionPointerEvents="all"
      rightSection={
        isKept &&
        canClear && (
          <CloseButton size="sm" aria-label="Clear the stored value" onClick={() => field.set(null)} />
        )
      }
    />
  );
}
