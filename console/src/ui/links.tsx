import { Anchor, Text, Tooltip } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { Link, type To } from 'react-router';
import { IfInactive } from './badges';

export function TextLink({
  to,
  keepScroll,
  children,
}: {
  to: To;
  keepScroll?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <Anchor component={Link} to={to} preventScrollReset={keepScroll} fw={500}>
      {children}
    </Anchor>
  );
}

/** The first column of a list: a linked name over one line about it. */
export function NameCell({
  to,
  name,
  hint,
  status,
}: {
  to: To;
  name: string;
  hint?: string;
  status?: string;
}): ReactNode {
  return (
    <div style={{ overflowWrap: 'anywhere', minWidth: 130 }}>
      <TextLink to={to}>{name}</TextLink> <IfInactive status={status} />
      {hint && (
        <Text size="xs" c="dimmed" lineClamp={1} maw={380}>
          {hint}
        </Text>
      )}
    </div>
  );
}

interface NamesProps {
  /** The address under which each has its page. */
  base: string;
  items: { id: string | number; name: string }[];
  limit?: number;
}

/** The first few names, then a count of the rest. */
export function Names({ base, items, limit = 3 }: NamesProps): ReactNode {
  const distinct = [...new Map(items.map((item) => [item.id, item])).values()];
  if (distinct.length === 0)
    return (
      <Text span c="dimmed">
        None
      </Text>
    );
  const rest = distinct.slice(limit);
  return (
    <>
      {distinct.slice(0, limit).map(({ id, name }, index) => (
        <Fragment key={id}>
          {index > 0 && ', '}
          <Anchor component={Link} to={`${base}/${id}`} c="inherit">
            {name}
          </Anchor>
        </Fragment>
      ))}
      {rest.length > 0 && (
        <Tooltip label={rest.map(({ name }) => name).join(', ')}>
          <Text span c="dimmed" tabIndex={0}>
            {' '}
            +{rest.length}
          </Text>
        </Tooltip>
      )}
    </>
  );
}
