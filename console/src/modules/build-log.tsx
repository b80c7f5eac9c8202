import { Progress } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { CodeBlock } from '../ui/code-block';

export function BuildLog({ build: { status, log } }: { build: Schemas['Build'] }): ReactNode {
  if (status === 'INSTALLING')
    return <Progress value={100} animated size="sm" aria-label="Installing requirements" />;
  if (!log) return null;
  return (
    <details open={status === 'FAILED'}>
      <summary>Install log</summary>
      <CodeBlock label="Output of pip" value={log} />
    </details>
  );
}
