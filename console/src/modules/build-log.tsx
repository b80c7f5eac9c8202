import { Progress, Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { CodeBlock } from '../ui/code-block';
import { ErrorAlert } from '../ui/notices';

export function BuildLog({ build: { status, cause, log } }: { build: Schemas['Build'] }): ReactNode {
  if (status === 'INSTALLING')
    return <Progress value={100} animated size="sm" aria-label="Installing requirements" />;
  if (!log) return null;
  return (
    <>
      {cause && (
        <ErrorAlert>
          <Text className="user-text">{cause}</Text>
          <Text size="xs" mt={4}>
            Until a build succeeds, the last good version serves, if there is one.
          </Text>
        </ErrorAlert>
      )}
      <details>
        <summary>Install log</summary>
        <CodeBlock label="Output of pip" value={log} />
      </details>
    </>
  );
}
