import { Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useBlocker } from 'react-router';
import { discardUnsaved, hasUnsaved } from '../forms/unsaved';
import { Confirm } from '../ui/confirm';

/** Asks before a move to another page loses work. There is one for all forms, since a router takes only one. */
export function LeaveGuard(): ReactNode {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) => hasUnsaved() && currentLocation.pathname !== nextLocation.pathname,
  );
  useWindowEvent('beforeunload', (event) => hasUnsaved() && event.preventDefault());
  return (
    blocker.state === 'blocked' && (
      <ConfirmLeaving onLeave={() => blocker.proceed()} onStay={() => blocker.reset()} />
    )
  );
}

export function ConfirmLeaving({ onLeave, onStay }: { onLeave: () => void; onStay: () => void }): ReactNode {
  const leave = (): void => {
    discardUnsaved();
    onLeave();
  };
  return (
    <Confirm title="Leave without saving?" confirm="Leave" cancel="Stay" onConfirm={leave} onCancel={onStay}>
      <Text>Your changes on this page will be lost.</Text>
    </Confirm>
  );
}
