import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';

interface ChoiceProps {
  confirm: string;
  cancel?: string;
  isBusy?: boolean;
  onConfirm: () => void;
  onCancel: () => void;
}

/** Asks before something is lost. */
export function Confirm({
  title,
  children,
  ...choice
}: ChoiceProps & { title: string; children: ReactNode }): ReactNode {
  return (
    <Modal opened onClose={choice.onCancel} title={title} closeOnClickOutside={false}>
      <Stack>
        {children}
        <ConfirmButtons {...choice} />
      </Stack>
    </Modal>
  );
}

export function ConfirmButtons({
  confirm,
  cancel = 'Cancel',
  isBusy,
  onConfirm,
  onCancel,
}: ChoiceProps): ReactNode {
  return (
    <Group justify="flex-end" gap="xs">
      <Button variant="default" onClick={onCancel} data-autofocus>
        {cancel}
      </Button>
      <Button color="red.9" loading={isBusy} onClick={onConfirm}>
        {confirm}
      </Button>
    </Group>
  );
}
