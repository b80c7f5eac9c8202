import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { NavLink } from 'react-router';

/** Links that look like tabs, since each part of a page has an address. */
export function RouteTabs({ tabs }: { tabs: Record<string, string> }): ReactNode {
  return (
    <Group component="nav" aria-label="Sections" gap={0} className="route-tabs">
      {Object.entries(tabs).map(([label, to]) => (
        <NavLink key={label} to={to} end className="mantine-focus-auto">
          {label}
        </NavLink>
      ))}
    </Group>
  );
}
