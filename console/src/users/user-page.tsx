import { Group, Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks';
import { useRefusal } from '../auth/auth';
import { Refusal } from '../ui/notices';
import { RunStatus } from '../logs/run-badge';
import { RecentSessions } from '../playground/recent-sessions';
import { Action } from '../ui/action';
import { Status } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Page, Section } from '../ui/page';
import { Remove } from '../ui/remove';
import { Time } from '../ui/time';
import { useAddressParams } from '../ui/use-params';
import { AddGrant } from './add-grant';

const ERASURE =
  'Their sessions, messages, grants, storage and files are deleted, and their waiting runs are cancelled. Each of their runs stays in the log, with no user and no content. This cannot be undone.';

export function UserPage(): ReactNode {
  const [{ id = '' }] = useAddressParams();
  const user = useRead(['user', id], (client) => client.users.get(id));
  if (useRefusal('users')) return <Refusal needs="users" />;
  return (
    <Loaded query={user}>
      {({ grants }) => (
        <Page
          title={id}
          parent={{ to: '/users', label: 'Users' }}
          actions={
            <Remove
              verb="Erase"
              name={id}
              consequence={ERASURE}
              remove={(client) => client.users.erase(id)}
              leaveTo="/users"
            />
          }
        >
          <Grants userId={id} grants={grants} />
          <div className="with-aside">
            <Runs userId={id} />
            <RecentSessions userId={id} />
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Grants({ userId, grants }: { userId: string; grants: Schemas['Grant'][] }): ReactNode {
  const columns: Column<Schemas['Grant']>[] = [
    {
      title: 'Credential',
      cell: ({ credentialName }) => <span className="user-text">{credentialName}</span>,
    },
    {
      title: 'Status',
      cell: ({ status }) =>
        status === 'REFUSED' ? (
          <Status status="FAILED" label="Must sign in again" />
        ) : (
          <Status status={status} />
        ),
    },
    { title: 'Given', isMinor: true, cell: ({ givenAt }) => <Time value={givenAt} /> },
    {
      title: 'Actions',
      hideTitle: true,
      align: 'right',
      cell: ({ credentialId, credentialName }) => (
        <Remove
          verb="Disconnect"
          name={credentialName}
          consequence="This user's calls that need it fail until they sign in again."
          remove={(client) => client.users.deleteGrant(userId, credentialId)}
        />
      ),
    },
  ];
  return (
    <Section
      title="Grants"
      hint="Their own sign-ins at other services."
      actions={<AddGrant userId={userId} />}
    >
      {grants.length === 0 ? (
        <Text c="dimmed">None yet.</Text>
      ) : (
        <DataTable
          label="Grants"
          rows={grants}
          columns={columns}
          rowKey={({ credentialId }) => credentialId}
        />
      )}
    </Section>
  );
}

function Runs({ userId }: { userId: string }): ReactNode {
  const runs = useRead(['user-runs', userId], (client) => client.logs.list({ userId, limit: 8 }));
  const all = (
    <Action needs="read" variant="default" size="xs" to={`/logs?${new URLSearchParams({ userId })}`}>
      All their runs
    </Action>
  );
  return (
    <Section title="Recent runs" actions={all}>
      <Loaded query={runs}>
        {({ results }) =>
          results.length === 0 ? (
            <Text c="dimmed">None yet.</Text>
          ) : (
            results.map((run) => (
              <Group key={run.id} gap="xs">
                <Text mr="auto" className="user-text">
                  <TextLink to={`/logs/${run.id}`}>{run.toolName || 'Unnamed'}</TextLink>
                </Text>
                <Time value={run.startedAt} />
                <RunStatus run={run} />
              </Group>
            ))
          )
        }
      </Loaded>
    </Section>
  );
}
