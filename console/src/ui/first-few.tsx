import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';

interface Props<T> {
  items: T[];
  /** How many to show at first, and to add with each press. */
  step: number;
  children: (item: T, index: number) => ReactNode;
}

/** For a list that is short as a rule, and can be thousands long. */
export function FirstFew<T>({ items, step, children }: Props<T>): ReactNode {
  const [shown, setShown] = useState(step);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <Button variant="default" size="xs" w="fit-content" onClick={() => setShown(shown + step)}>
          Show more ({(items.length - shown).toLocaleString()} left)
        </Button>
      )}
    </>
  );
}
