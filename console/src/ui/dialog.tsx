import { Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  size?: 'md' | 'lg';
  opener: (open: () => void) => ReactNode;
  /** Mounted on opening, so a form inside starts afresh. */
  children: (close: () => void) => ReactNode;
}

export function Dialog({ title, size = 'lg', opener, children }: Props): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      {opener(open)}
      <Modal
        opened={isOpen}
        onClose={close}
        title={title}
        size={size}
        closeOnClickOutside={false}
        transitionProps={{ duration: 0 }}
      >
        {isOpen && children(close)}
      </Modal>
    </>
  );
}
