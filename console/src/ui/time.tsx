import type { ReactNode } from 'react';

const DAY = { month: 'short', day: 'numeric' } as const;
const MINUTE = new Intl.DateTimeFormat(undefined, {
  ...DAY,
  year: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});
const SECOND = new Intl.DateTimeFormat(undefined, {
  ...DAY,
  hour: 'numeric',
  minute: '2-digit',
  second: '2-digit',
});

export function Time({ value, exact }: { value: string; exact?: boolean }): ReactNode {
  return (
    <time dateTime={value} title={value}>
      {(exact ? SECOND : MINUTE).format(new Date(value))}
    </time>
  );
}
