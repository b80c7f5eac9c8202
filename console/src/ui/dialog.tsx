import { Alert, Modal, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { DialogUnsaved, type Unsaved } from '../forms/unsaved';
import { ConfirmButtons } from './confirm';

interface Props {
  title: string;
  size?: 'md' | 'lg' | 'xl';
  opener: (open: () => void) => ReactNode;
  /** Mounted on opening, so a form inside starts afresh. */
  children: (close: () => void) => ReactNode;
}

export function Dialog({ title, size = 'lg', opener, children }: Props): ReactNode {
  const [state, setState] = useState<'closed' | 'open' | 'asking'>('closed');
  const [unsaved] = useState<Unsaved>(() => new Set());
  const open = (): void => setState('open');
  const close = (): void => setState('closed');
  return (
    <>
      {opener(open)}
      <Modal
        opened={state !== 'closed'}
        // Escape is also the key that closes a list of options, so it is often pressed once too many.
        onClose={() => setState(unsaved.size > 0 ? 'asking' : 'closed')}
        title={title}
        size={size}
        closeOnClickOutside={false}
        transitionProps={{ duration: 0 }}
      >
        <Stack>
          {state === 'asking' && (
            <Alert color="yellow" title="Close, and lose what is here?" p="sm" ref={reveal}>
              <ConfirmButtons confirm="Discard" cancel="Stay" onConfirm={close} onCancel={open} />
            </Alert>
          )}
          {state !== 'closed' && <DialogUnsaved value={unsaved}>{children(close)}</DialogUnsaved>}
        </Stack>
      </Modal>
    </>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}
