import { Group, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useCredentials } from '../api/catalogue';
import { HistoryButton } from '../changes/history-views';
import { Action, RowAction } from '../ui/action';
import { Status } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';
import { Remove } from '../ui/remove';
import { Time } from '../ui/time';
import { ConnectForm } from '../users/connect';
import { CREDENTIAL_TYPES, CredentialForm } from './credential-form';

const COLUMNS: Column<Schemas['Credential']>[] = [
  {
    title: 'Name',
    cell: ({ name, hasValue }) => (
      <Text component="div" fw={500} className="user-text">
        {name} {!hasValue && <Status status="FAILED" label="Secret missing" />}
      </Text>
    ),
  },
  { title: 'Type', cell: ({ type, perUser }) => CREDENTIAL_TYPES[type] + (perUser ? ', for each user' : '') },
  {
    title: 'Sent only to',
    cell: ({ origins }) => <code className="user-text">{origins.join('\n')}</code>,
  },
  { title: 'Last changed', isMinor: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  {
    title: 'Actions',
    hideTitle: true,
    cell: (credential) => (
      <Group gap={6} justify="flex-end">
        {credential.authorizationUrl && !credential.perUser && (
          <Dialog
            title={`Connect ${credential.name}`}
            opener={(open) => (
              <RowAction aria-label={`Connect ${credential.name}`} onClick={open}>
                Connect
              </RowAction>
            )}
          >
            {(close) => <ConnectForm credentialId={credential.id} close={close} />}
          </Dialog>
        )}
        <Dialog
          title={credential.name}
          opener={(open) => (
            <RowAction aria-label={`Edit ${credential.name}`} onClick={open}>
              Edit
            </RowAction>
          )}
        >
          {(close) => <CredentialForm stored={credential} close={close} />}
        </Dialog>
        <HistoryButton type="CREDENTIAL" id={credential.id} name={credential.name} />
        <Remove
          name={credential.name}
          consequence={`${credential.perUser ? "Every user's grant for it" : 'Its secret'} is erased. No tool or model may still use it.`}
          remove={(client) => client.credentials.delete(credential.id)}
        />
      </Group>
    ),
  },
];

export function CredentialsTab(): ReactNode {
  const create = (
    <Dialog
      title="New credential"
      opener={(open) => (
        <Action size="xs" leftSection={<IconPlus size={14} />} onClick={open}>
          New credential
        </Action>
      )}
    >
      {(close) => <CredentialForm close={close} />}
    </Dialog>
  );
  return (
    <Section
      title="Credentials"
      hint="Sign-ins that tools and models share. Their secrets are encrypted, and never shown again."
      actions={create}
    >
      <Loaded query={useCredentials()}>
        {(rows) =>
          rows.length === 0 ? (
            <Text c="dimmed">
              None yet. Add a token, a key, a password or an OAuth client, then choose it in a tool.
            </Text>
          ) : (
            <DataTable label="Credentials" rows={rows} columns={COLUMNS} rowKey={({ id }) => id} />
          )
        }
      </Loaded>
    </Section>
  );
}
