import { Group, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks';
import { useRefusal } from '../auth/auth';
import { HistoryButton } from '../changes/history-views';
import { Action, RowAction } from '../ui/action';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { count } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Refusal } from '../ui/notices';
import { Section } from '../ui/page';
import { Remove } from '../ui/remove';
import { Deliveries } from './deliveries';
import { WebhookForm } from './webhook-form';

type Webhook = Schemas['Webhook'];

/** The rest of a URL may hold a token, which should not be on a screen that someone shares. */
const nameOf = ({ url, id }: Webhook): string => `${new URL(url).host} (#${id})`;

const COLUMNS: Column<Webhook>[] = [
  {
    title: 'Receiver',
    cell: (webhook) => (
      <Text fw={500} className="user-text">
        {nameOf(webhook)}
      </Text>
    ),
  },
  { title: 'Events', cell: ({ events }) => <code className="user-text">{events.join('\n')}</code> },
  {
    title: 'For',
    cell: ({ toolIds: { length: tools }, agentIds: { length: agents } }) =>
      `${tools > 0 ? count(tools, 'tool') : 'All tools'}, ${agents > 0 ? count(agents, 'agent') : 'all agents'}`,
  },
  { title: 'Actions', hideTitle: true, cell: (webhook) => <RowActions webhook={webhook} /> },
];

function RowActions({ webhook }: { webhook: Webhook }): ReactNode {
  const name = nameOf(webhook);
  const opener = (label: string) => (open: () => void) => (
    <RowAction aria-label={`${label}: ${name}`} onClick={open}>
      {label}
    </RowAction>
  );
  return (
    <Group gap={6} justify="flex-end">
      <Dialog title={`Deliveries to ${name}`} opener={opener('Deliveries')}>
        {() => <Deliveries webhookId={webhook.id} />}
      </Dialog>
      <Dialog title={name} opener={opener('Edit')}>
        {(close) => <WebhookForm stored={webhook} close={close} />}
      </Dialog>
      <HistoryButton type="WEBHOOK" id={webhook.id} name={name} />
      <Remove
        name={name}
        consequence="Its secret is erased, and its pending deliveries are never sent."
        remove={(client) => client.webhooks.delete(webhook.id)}
      />
    </Group>
  );
}

export function WebhooksTab(): ReactNode {
  const create = (
    <Dialog
      title="New webhook"
      opener={(open) => (
        <Action size="xs" leftSection={<IconPlus size={14} />} onClick={open}>
          New webhook
        </Action>
      )}
    >
      {(close) => <WebhookForm close={close} />}
    </Dialog>
  );
  return (
    <Section
      title="Webhooks"
      hint="Signed messages that tell another system when a run waits or ends."
      actions={create}
    >
      {useRefusal('webhooks') ? <Refusal needs="webhooks" /> : <WebhookList />}
    </Section>
  );
}

function WebhookList(): ReactNode {
  return (
    <Loaded query={useRead(['webhooks'], (client) => client.webhooks.list().all())}>
      {(rows) =>
        rows.length === 0 ? (
          <Text c="dimmed">None yet. Add one to tell your approvers' chat that a call is waiting.</Text>
        ) : (
          <DataTable label="Webhooks" rows={rows} columns={COLUMNS} rowKey={({ id }) => id} />
        )
      }
    </Loaded>
  );
}
