import { Badge, Button, NativeSelect, Select, Stack, Text, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useAgents } from '../api/catalogue';
import { useRead } from '../api/hooks';
import { useAuth, useRefusal } from '../auth/auth';
import { bind, text } from '../forms/field';
import { byName, spelled } from '../forms/options';
import { DialogForm } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { Action } from '../ui/action';
import { CodeBlock } from '../ui/code-block';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { sentence } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Refusal } from '../ui/notices';
import { Section } from '../ui/page';
import { Remove } from '../ui/remove';
import { Time } from '../ui/time';

const ROLES = {
  VIEWER: 'Reads the catalogue and the logs.',
  EDITOR: 'Does everything but manage keys.',
  ADMIN: 'Does everything.',
  RUNNER: 'Runs sessions and MCP. For a trusted host.',
  CLIENT: "Uses one agent's MCP address. For a person's own client.",
};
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
      cell: ({ id, name }) => (
        <Remove
          verb="Revoke"
          name={name}
          blocked={id === own && 'You are signed in with this key.'}
          consequence="It stops working at once, for good."
          remove={(client) => client.apiKeys.delete(id)}
        />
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
  const draft = useDraft(NEW_KEY, {
    save: (client, key) =>
      client.apiKeys.create({ ...key, agentId: takesAgent(key.role) ? key.agentId : null }),
    onSaved: ({ key }) => setIssued(key),
  });
  const { role, agentId } = draft.value;
  if (issued) {
    return (
      <Stack>
        <Text>Copy it now. It is stored only as a hash, and cannot be shown again.</Text>
        <CodeBlock label="Your new key" value={issued} />
        <Button onClick={close} autoFocus>
          Done
        </Button>
      </Stack>
    );
  }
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
