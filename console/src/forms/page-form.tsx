import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRefusal } from '../auth/auth';
import { Action } from '../ui/action';
import { Refusal } from '../ui/notices';
import { Clashes } from './clashes';
import { ProblemSummary } from './problems';
import { onSubmit } from './submit';
import type { Saving } from './use-draft';

interface Props {
  draft: Saving;
  /** The button's label. */
  submit?: string;
  /** What the summary of a refusal starts with. */
  refused?: string;
  children: ReactNode;
}

export const whyNotSave = ({ clashes }: Saving): string | false =>
  clashes.length > 0 && 'Choose a side of each clash first.';

export function PageForm({ draft, submit = 'Save changes', refused, children }: Props): ReactNode {
  return (
    <form noValidate onSubmit={onSubmit(draft.save)}>
      <Stack mb="md">
        <Refusal needs="edit" />
        <Editable>{children}</Editable>
      </Stack>
      <SaveBar draft={draft} refused={refused}>
        <Action type="submit" loading={draft.isSaving} blocked={whyNotSave(draft)}>
          {submit}
        </Action>
      </SaveBar>
    </form>
  );
}

/** Disables the inputs inside for a role that may not edit. */
export function Editable({ isLocked, children }: { isLocked?: boolean; children: ReactNode }): ReactNode {
  return (
    <fieldset className="plain" disabled={Boolean(useRefusal('edit')) || isLocked}>
      <Stack>{children}</Stack>
    </fieldset>
  );
}

export function SaveBar({ draft, refused = 'Not saved.', children }: Omit<Props, 'submit'>): ReactNode {
  return (
    <Stack className="save-bar" gap="xs">
      <Clashes draft={draft} />
      <ProblemSummary problems={draft.problems} outcome={refused} />
      <Group gap="xs" justify="flex-end">
        {draft.isDirty && (
          <Text c="dimmed" mr="auto">
            Unsaved changes
          </Text>
        )}
        {children}
      </Group>
    </Stack>
  );
}

export function DialogForm({
  draft,
  submit,
  blocked,
  onCancel,
  children,
}: Props & { blocked?: string | false; onCancel: () => void }): ReactNode {
  return (
    <form noValidate onSubmit={onSubmit(() => !blocked && draft.save())}>
      <Stack>
        {/* A save closes the dialog, so nothing that is typed during one could stay. */}
        <Editable isLocked={draft.isSaving}>{children}</Editable>
        <Clashes draft={draft} />
        <ProblemSummary problems={draft.problems} outcome="Not saved." />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onCancel}>
            Cancel
          </Button>
          <Action type="submit" loading={draft.isSaving} blocked={blocked || whyNotSave(draft)}>
            {submit}
          </Action>
        </Group>
      </Stack>
    </form>
  );
}
