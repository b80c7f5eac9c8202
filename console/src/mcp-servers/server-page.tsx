import { Group } from '@mantine/core';
import { type Schemas, Toolyard } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useCredentials } from '../api/catalogue';
import { useRead, useWrite } from '../api/hooks';
import { ResourceHistory } from '../changes/resource-history';
import { Action } from '../ui/action';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { Facts } from '../ui/facts';
import { NameCell, Names, TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Failure } from '../ui/notices';
import { Page, Section } from '../ui/page';
import { Paged } from '../ui/paged';
import { Remove } from '../ui/remove';
import { Time } from '../ui/time';
import { LackingSecrets } from '../ui/withheld';
import { ServerForm } from './server-form';
import { ServerStatus } from './server-status';
import { SignIn } from './sign-in';
import { SyncSection } from './sync-section';

type Server = Schemas['McpServer'];

const COLUMNS: Column<Schemas['Tool']>[] = [
  {
    title: 'Tool',
    cell: ({ id, name, description, status }) => (
      <NameCell to={`/tools/${id}`} name={name} hint={description} status={status} />
    ),
  },
  { title: 'Counts as', cell: ({ readOnly }) => (readOnly ? 'A read' : 'A write') },
  { title: 'Agents', cell: ({ agents }) => <Names base="/agents" items={agents} /> },
];

export function ServerPage(): ReactNode {
  const id = Number(useParams().serverId);
  return (
    <Loaded query={useRead(['mcp-server', id], (client) => client.mcpServers.get(id))}>
      {(server) => (
        <Page
          key={id}
          title={server.name}
          parent={{ to: '/mcp-servers', label: 'MCP servers' }}
          badges={<ServerStatus server={server} />}
          actions={<ServerActions server={server} />}
        >
          <Parts server={server} />
        </Page>
      )}
    </Loaded>
  );
}

function ServerActions({ server }: { server: Server }): ReactNode {
  const { id, name } = server;
  const findUsers = async (client: Toolyard): Promise<Pick<Schemas['Impact'], 'dependents'>> => {
    const tools = await client.tools.list({ mcpServerId: id }).all();
    const all: Schemas['Dependent'][] = [];
    for (const tool of tools) all.push(...(await client.tools.impact(tool.id)).dependents);
    return { dependents: [...new Map(all.map((each) => [`${each.type} ${each.id}`, each])).values()] };
  };
  return (
    <>
      <Dialog
        title={name}
        opener={(open) => (
          <Action variant="default" onClick={open}>
            Edit
          </Action>
        )}
      >
        {(close) => <ServerForm stored={server} close={close} />}
      </Dialog>
      <Remove
        name={name}
        consequence="Its tools go with it. Its credential stays, and so do their runs in the log."
        impact={findUsers}
        remove={(client, force) => client.mcpServers.delete(id, { force })}
        leaveTo="/mcp-servers"
      />
    </>
  );
}

function Parts({ server }: { server: Server }): ReactNode {
  const { id, url, credentialId, syncedAt, checkedAt, checkError } = server;
  const credential = useCredentials().data?.find((each) => each.id === credentialId);
  const tools = useRead(['tools', { mcpServerId: id }], (client) =>
    client.tools.list({ mcpServerId: id }).all(),
  );
  const check = useWrite((client) => client.mcpServers.check(id), { notice: 'Checked' });
  const actions = (
    <Group gap="xs">
      <SignIn server={server} credential={credential} />
      <Action size="xs" variant="default" loading={check.isPending} onClick={() => check.run()}>
        Check now
      </Action>
    </Group>
  );
  return (
    <>
      <LackingSecrets fields={server} />
      <Section title="Server" hint="It is checked for changes once an hour." actions={actions}>
        <Facts
          facts={{
            Address: URL.parse(url)?.origin.concat(URL.parse(url)?.pathname ?? ''),
            Credential: credential ? (
              <TextLink to="/settings/credentials">
                {credential.name}
                {credential.perUser && ', per user'}
              </TextLink>
            ) : (
              'None'
            ),
            Synced: syncedAt ? <Time value={syncedAt} /> : 'Never',
            Checked: checkedAt ? <Time value={checkedAt} /> : 'Never',
          }}
        />
        <Failure error={check.error ?? (checkError === null ? null : new Error(checkError))} />
      </Section>
      <Loaded query={tools}>
        {(rows) => (
          <SyncSection server={server} tools={rows} credential={credential}>
            {rows.length > 0 && (
              <Paged rows={rows} noun="tool">
                {(page) => (
                  <DataTable label="Tools" rows={page} columns={COLUMNS} rowKey={(tool) => tool.id} />
                )}
              </Paged>
            )}
          </SyncSection>
        )}
      </Loaded>
      <Section title="History">
        <ResourceHistory type="MCP_SERVER" id={id} />
      </Section>
    </>
  );
}
