import { SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** Labelled values. Those that are absent are left out. */
export function Facts({
  facts,
  size = 'sm',
}: {
  facts: Record<string, ReactNode>;
  size?: 'sm' | 'xl';
}): ReactNode {
  return (
    <SimpleGrid component="dl" cols={{ base: size === 'xl' ? 3 : 2, xs: 3 }} spacing="sm" m={0}>
      {Object.entries(facts)
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([label, value]) => (
          <div key={label}>
            <Text component="dt" size="xs" c="dimmed">
              {label}
            </Text>
            <Text component="dd" size={size} fw={size === 'xl' ? 650 : undefined} className="user-text">
              {value}
            </Text>
          </div>
        ))}
    </SimpleGrid>
  );
}
