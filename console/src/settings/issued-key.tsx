import { Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useUnsaved } from '../forms/unsaved';
import { CodeBlock } from '../ui/code-block';

export function IssuedKey({
  label,
  value,
  onDone,
}: {
  label: string;
  value: string;
  onDone: () => void;
}): ReactNode {
  // It is shown only once, so anything that would close it asks first.
  useUnsaved(true, onDone);
  return (
    <Stack>
      <Text>Copy it now. It cannot be shown again.</Text>
      <CodeBlock label={label} value={value} />
      <Button onClick={onDone}>Done</Button>
    </Stack>
  );
}
