import { Checkbox, Group, Stack, Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useRef, useState } from 'react';
import { useWrite } from '../api/hooks';
import { Action } from '../ui/action';
import { Dialog } from '../ui/dialog';
import { count } from '../ui/format';
import { Failure } from '../ui/notices';
import type { Selection } from '../ui/use-selection';
import { ConnectForm, DeleteConfirmation, TagForm } from './batch-forms';

type Tool = Schemas['Tool'];

/** Selects all of the listed tools, and acts on those that are selected. */
export function SelectionBar({
  listed,
  selection,
}: {
  listed: Tool[];
  selection: Selection<Tool>;
}): ReactNode {
  const all = useRef<HTMLInputElement>(null);
  const selected = selection.rows.length;
  return (
    <Group className="selection-bar" role="group" aria-label="Selection" gap="sm">
      <Checkbox
        ref={all}
        label="Select all"
        checked={selected === listed.length}
        indeterminate={selected > 0 && selected < listed.length}
        onChange={() => selection.set(listed, selected < listed.length)}
      />
      <Text c="dimmed" aria-live="polite" mr="auto">
        {selected > 0 && `${selected.toLocaleString()} of ${listed.length.toLocaleString()} selected`}
      </Text>
      {/* The buttons go when their tools do, which would leave the keyboard's focus nowhere. */}
      {selected > 0 && <Actions tools={selection.rows} onGone={() => all.current?.focus()} />}
    </Group>
  );
}

function Actions({ tools, onGone }: { tools: Tool[]; onGone: () => void }): ReactNode {
  const ids = tools.map(({ id }) => id);
  const counted = count(tools.length, 'tool');
  const [failure, setFailure] = useState<Error | null>(null);
  const outcome = { onSuccess: () => setFailure(null), onError: setFailure };
  const pause = useWrite((client) => client.tools.batch({ ids, update: { status: 'PAUSED' } }), {
    ...outcome,
    notice: `Paused ${counted}`,
  });
  const activate = useWrite((client) => client.tools.batch({ ids, update: { status: 'ACTIVE' } }), {
    ...outcome,
    notice: `Activated ${counted}`,
  });
  const quiet = { variant: 'default', size: 'xs' };
  const opener = (label: string) => (open: () => void) => (
    <Action {...quiet} onClick={open}>
      {label}
    </Action>
  );
  return (
    <Stack gap="xs">
      <Group gap={6}>
        <Action {...quiet} loading={pause.isPending} onClick={() => pause.run()}>
          Pause
        </Action>
        <Action {...quiet} loading={activate.isPending} onClick={() => activate.run()}>
          Activate
        </Action>
        <Dialog title={`Tag ${counted}`} size="md" opener={opener('Tag')}>
          {(close) => <TagForm tools={tools} close={close} />}
        </Dialog>
        <Dialog title={`Connect ${counted}`} size="md" opener={opener('Connect')}>
          {(close) => <ConnectForm tools={tools} close={close} />}
        </Dialog>
        <Dialog title={`Delete ${counted}?`} size="md" opener={opener('Delete')}>
          {(close) => <DeleteConfirmation tools={tools} close={close} onGone={onGone} />}
        </Dialog>
      </Group>
      <Failure error={failure} />
    </Stack>
  );
}
