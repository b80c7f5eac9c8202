import { Badge, Group, NativeSelect, Select, Text, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useAgents } from '../api/catalogue';
import { useRead } from '../api/hooks';
import { useAuth, useRefusal } from '../auth/auth';
import { HistoryButton } from '../changes/history-views';
import { bind, text } from '../forms/field';
import { byName, spelled } from '../forms/options';
import { DialogForm } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { Action } from '../ui/action';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { sentence } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Refusal } from '../ui/notices';
import { Section } from '../ui/page';
import { Remove } from '../ui/remove';
import { Time } from '../ui/time';
import { IssuedKey } from './issued-key';

const ROLES = {
  VIEWER: 'Reads the catalogue and the logs.',
  APPROVER: 'Approves and rejects waiting calls, and reads no others.',
  EDITOR: 'Does everything but manage keys.',
  ADMIN: 'Does everything.',
  RUNNER: 'Runs sessions and MCP. For a trusted host.',
  CLIENT: "Uses one agent's MCP address. For a person's own client.",
};
const LOSSES: Record<keyof typeof ROLES, string> = {
  VIEWER: 'Whoever reads with it is signed out.',
  APPROVER: 'Whoever decides with it is signed out. Their decisions stay in the log.',
  EDITOR: 'Whoever uses it is signed out, and scripts that hold it fail.',
  ADMIN: 'Whoever uses it is signed out, and scripts that hold it fail.',
  RUNNER: 'A host that holds it can no longer start or continue sessions.',
  CLIENT: "The MCP client that holds it loses its agent's tools.",
};
const LOCAL_KEY = 'Local command line';
const LOCAL_KEY_LOSS =
  'The service keeps this key in its data folder for the toolyard command, which will be refused there until the service is restarted and makes a new one.';
const NEW_KEY: Schemas['CreateApiKey'] = { name: '', role: 'VIEWER', agentId: null };

export function KeysTab(): ReactNode {
  const create = (
    <Dialog
      title="New API key"
      size="md"
      opener={(open) => (
        <Action needs="keys" size="xs" leftSection={<IconPlus size={14} />} onClick={open}>
          New key
        </Action>
      )}
    >
      {(close) => <KeyForm close={close} />}
    </Dialog>
  );
  return (
    <Section title="API keys" hint="For the console, the API and MCP. Each has one role." actions={create}>
      {useRefusal('keys') ? <Refusal needs="keys" /> : <KeyList />}
    </Section>
  );
}

function KeyList(): ReactNode {
  const own = useAuth().me.key.id;
  const { data: agents } = useAgents();
  const keys = useRead(['keys'], (client) => client.apiKeys.list().all());
  const columns: Column<Schemas['ApiKey']>[] = [
    {
      title: 'Name',
      cell: ({ id, name }) => (
        <Text component="div" fw={500} className="user-text">
          {name} {id === own && <Badge>This key</Badge>}
        </Text>
      ),
    },
    { title: 'Role', cell: ({ role }) => sentence(role) },
    {
      title: 'Agent',
      cell: ({ agentId }) => agents?.find(({ id }) => id === agentId)?.name ?? <Text c="dimmed">Any</Text>,
    },
    { title: 'Key', cell: ({ hint }) => <code>…{hint}</code> },
    { title: 'Created', isMinor: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
    {
      title: 'Actions',
      hideTitle: true,
      align: 'right',
      cell: ({ id, name, role }) => (
        <Group gap={6} justify="flex-end">
          <HistoryButton type="KEY" id={id} name={name} />
          <Remove
            verb="Revoke"
            name={name}
            blocked={id === own && 'You are signed in with this key.'}
            consequence={`It stops working at once, for good. ${name === LOCAL_KEY ? LOCAL_KEY_LOSS : LOSSES[role]}`}
            remove={(client) => client.apiKeys.delete(id)}
          />
        </Group>
      ),
    },
  ];
  return (
    <Loaded query={keys}>
      {(rows) => <DataTable label="API keys" rows={rows} columns={columns} rowKey={({ id }) => id} />}
    </Loaded>
  );
}

function KeyForm({ close }: { close: () => void }): ReactNode {
  const { data: agents } = useAgents();
  const [issued, setIssued] = useState<string>();
  const takesAgent = (role: string): boolean => role === 'RUNNER' || role === 'CLIENT';
  const draft = useDraft({
    toBody: (key: Schemas['CreateApiKey']) => ({
      ...key,
      agentId: takesAgent(key.role) ? key.agentId : null,
    }),
    creating: { blank: NEW_KEY, create: (client, key) => client.apiKeys.create(key) },
    onSaved: ({ key }) => setIssued(key),
  });
  const { role, agentId } = draft.value;
  if (issued) return <IssuedKey label="Your new key" value={issued} onDone={close} />;
  return (
    <DialogForm draft={draft} submit="Create key" onCancel={close}>
      <TextInput
        label="Name"
        withAsterisk
        data-autofocus
        placeholder="What it is for"
        {...text(draft, 'name')}
      />
      <NativeSelect
        label="Role"
        data={spelled(Object.keys(ROLES))}
        description={ROLES[role]}
        {...text(draft, 'role')}
      />
      {takesAgent(role) && (
        <Select
          label="Agent"
          withAsterisk={role === 'CLIENT'}
          placeholder={role === 'CLIENT' ? 'Choose an agent' : 'Any agent'}
          clearable
          data={byName(agents)}
          {...bind(draft, 'agentId', '')}
          value={agentId}
        />
      )}
    </DialogForm>
  );
}
