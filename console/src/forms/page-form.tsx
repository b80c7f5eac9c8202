import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useBlocker } from 'react-router';
import { useRefusal } from '../auth/auth';
import { Action } from '../ui/action';
import { Failure, Refusal } from '../ui/notices';
import { onSubmit } from './submit';
import type { Draft } from './use-draft';

type Saving = Omit<Draft<unknown>, 'save'> & { save: () => void };

interface Props {
  draft: Saving;
  /** The button's label. */
  submit?: string;
  children: ReactNode;
}

export function PageForm({ draft, submit = 'Save changes', children }: Props): ReactNode {
  return (
    <form noValidate onSubmit={onSubmit(draft.save)}>
      <Stack mb="md">
        <Refusal needs="edit" />
        <Editable>{children}</Editable>
      </Stack>
      <SaveBar draft={draft}>
        <Action type="submit" loading={draft.isSaving}>
          {submit}
        </Action>
      </SaveBar>
    </form>
  );
}

/** Disables the inputs inside for a role that may not edit. */
export function Editable({ children }: { children: ReactNode }): ReactNode {
  return (
    <fieldset className="plain" disabled={Boolean(useRefusal('edit'))}>
      <Stack>{children}</Stack>
    </fieldset>
  );
}

export function SaveBar({ draft, children }: Omit<Props, 'submit'>): ReactNode {
  return (
    <Stack className="save-bar" gap="xs">
      <Failure error={draft.error} />
      <Group gap="xs" justify="flex-end">
        {draft.isDirty && (
          <Text c="dimmed" mr="auto">
            Unsaved changes
          </Text>
        )}
        {children}
      </Group>
      <LeaveGuard isOn={draft.isDirty && !draft.isSaving} />
    </Stack>
  );
}

function LeaveGuard({ isOn }: { isOn: boolean }): ReactNode {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) =>
      isOn && currentLocation.pathname !== nextLocation.pathname && nextLocation.state !== 'removed',
  );
  useWindowEvent('beforeunload', (event) => isOn && event.preventDefault());
  if (blocker.state !== 'blocked') return null;
  return (
    <Modal opened onClose={() => blocker.reset()} title="Leave without saving?">
      <Text>Your changes on this page will be lost.</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" onClick={() => blocker.reset()} data-autofocus>
          Stay
        </Button>
        <Button color="red.9" onClick={() => blocker.proceed()}>
          Leave
        </Button>
      </Group>
    </Modal>
  );
}

export function DialogForm({
  draft,
  submit,
  onCancel,
  children,
}: Props & { onCancel: () => void }): ReactNode {
  return (
    <form noValidate onSubmit={onSubmit(draft.save)}>
      <Stack>
        {children}
        <Failure error={draft.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onCancel}>
            Cancel
          </Button>
          <Button type="submit" loading={draft.isSaving}>
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
