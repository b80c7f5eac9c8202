import { Stack, Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { FirstFew } from '../ui/first-few';
import { LineDiff } from './line-diff';
import { Place, Value } from './value';

type Differences = Pick<Schemas['Change'], 'diff' | 'secretsSet' | 'secretsCleared'>;
type Difference = Differences['diff'][number];

/** What an update changed. */
export function Diff({ change: { diff, secretsSet, secretsCleared } }: { change: Differences }): ReactNode {
  const secrets = [
    ...secretsSet.map((path) => ({ path, deed: 'A new secret was set.' })),
    ...secretsCleared.map((path) => ({ path, deed: 'The secret was removed.' })),
  ];
  return (
    <Stack gap="sm">
      <FirstFew items={diff} step={50}>
        {(difference, index) => (
          <Entry key={index} path={difference.path}>
            <Sides {...difference} />
          </Entry>
        )}
      </FirstFew>
      {secrets.map(({ path, deed }, index) => (
        <Entry key={index} path={path}>
          {deed}
        </Entry>
      ))}
    </Stack>
  );
}

function Entry({ path, children }: { path: string; children: ReactNode }): ReactNode {
  return (
    <div className="user-text">
      <Text fw={600} mb={2}>
        <Place path={path} />
      </Text>
      {children}
    </div>
  );
}

function Sides({ path, before, after }: Difference): ReactNode {
  const side = (kind: 'old' | 'new', label: string, value: unknown): ReactNode => (
    <div className="change-side" data-side={kind}>
      <span>{label}</span>
      <div>
        <Value value={value} path={path} />
      </div>
    </div>
  );
  if (before === undefined) return side('new', 'Added', after);
  if (after === undefined) return side('old', 'Removed', before);
  const both = (
    <>
      {side('old', 'Before', before)}
      {side('new', 'After', after)}
    </>
  );
  const hasLines = typeof before === 'string' && typeof after === 'string' && (before + after).includes('\n');
  return hasLines && before && after ? <LineDiff before={before} after={after} fallback={both} /> : both;
}
