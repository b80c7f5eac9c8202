import { IconPlus, IconRobot } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useAgents } from '../api/catalogue';
import { DialogForm } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { Action, RowAction } from '../ui/action';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { Empty } from '../ui/empty';
import { NameCell } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Time } from '../ui/time';
import { AgentNameFields } from './settings-tab';

const COLUMNS: Column<Schemas['Agent']>[] = [
  {
    title: 'Agent',
    cell: ({ id, name, description }) => <NameCell to={`/agents/${id}`} name={name} hint={description} />,
  },
  { title: 'States', align: 'right', cell: ({ workflow }) => workflow.states.length },
  { title: 'Variables', align: 'right', cell: ({ environment }) => environment.length },
  { title: 'Last changed', isMinor: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  {
    title: 'Actions',
    hideTitle: true,
    align: 'right',
    cell: ({ id, name }) => (
      <RowAction needs="sessions" to={`/playground?agentId=${id}`} aria-label={`Try ${name}`}>
        Try
      </RowAction>
    ),
  },
];

export function AgentsPage(): ReactNode {
  const create = (
    <Dialog
      title="New agent"
      size="md"
      opener={(open) => (
        <Action leftSection={<IconPlus size={16} />} onClick={open}>
          New agent
        </Action>
      )}
    >
      {(close) => <NewAgentForm close={close} />}
    </Dialog>
  );
  return (
    <Page title="Agents" hint="Each has its own instructions, tools and skills." actions={create}>
      <Loaded query={useAgents()}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty
              icon={IconRobot}
              title="No agents yet"
              hint="Create one, connect tools and skills to it, and try it in the Playground or from any MCP client."
            />
          ) : (
            <DataTable label="Agents" rows={agents} columns={COLUMNS} rowKey={({ id }) => id} />
          )
        }
      </Loaded>
    </Page>
  );
}

function NewAgentForm({ close }: { close: () => void }): ReactNode {
  const navigate = useNavigate();
  const draft = useDraft({
    toBody: (agent: { name: string; description: string }) => agent,
    creating: {
      blank: { name: '', description: '' },
      create: (client, agent) => client.agents.create(agent),
    },
    onSaved: ({ id }) => navigate(`/agents/${id}`),
  });
  return (
    <DialogForm draft={draft} submit="Create agent" onCancel={close}>
      <AgentNameFields agent={draft} />
    </DialogForm>
  );
}
