import { Drawer } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';

interface Props {
  title: string;
  size: number;
  /** The address of the list behind it. */
  listPath: string;
  children: ReactNode;
}

/** Shows one row of a list, and is open while it has children. Closing it keeps the list's filters and scroll position. */
export function DetailDrawer({ title, size, listPath, children }: Props): ReactNode {
  const { search } = useLocation();
  const navigate = useNavigate();
  return (
    <Drawer
      opened={Boolean(children)}
      onClose={() => void navigate(listPath + search, { preventScrollReset: true })}
      title={title}
      position="right"
      size={size}
      transitionProps={{ duration: 120, exitDuration: 0 }}
    >
      {children}
    </Drawer>
  );
}
