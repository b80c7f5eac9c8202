import { Button, Stack, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { errorOf, type Field } from './field';

interface Props {
  label: string;
  description?: string;
  field: Field<string | null | undefined>;
}

// A spelling checker may send what it checks to a server.
const BOX = {
  rows: 3,
  spellCheck: false,
  autoComplete: 'off',
  styles: { input: { fontFamily: 'monospace' } },
};

export function CertificateInput({ field, ...input }: Props): ReactNode {
  return (
    <Textarea
      {...input}
      {...BOX}
      placeholder="-----BEGIN CERTIFICATE-----"
      value={field.value ?? ''}
      error={errorOf(field)}
      onChange={({ target }) => field.set(target.value || null)}
    />
  );
}

/** A secret of several lines, which a password input would join. Left empty it keeps the stored key. */
export function PrivateKeyInput({
  field,
  isStored,
  canClear,
  ...input
}: Props & { isStored?: boolean; canClear?: boolean }): ReactNode {
  const isCleared = field.value === null;
  const whenStored = isCleared ? 'Saving erases it' : 'Stored. Paste to replace';
  return (
    <Stack gap={4}>
      <Textarea
        {...input}
        {...BOX}
        placeholder={isStored ? whenStored : 'A key in PEM form, with no passphrase'}
        value={field.value ?? ''}
        error={errorOf(field)}
        onChange={({ target }) => field.set(target.value || undefined)}
      />
      {isStored && canClear && (
        <Button
          variant="subtle"
          size="compact-sm"
          w="fit-content"
          onClick={() => field.set(isCleared ? undefined : null)}
        >
          {isCleared ? 'Keep the stored key' : 'Clear the stored key'}
        </Button>
      )}
    </Stack>
  );
}
