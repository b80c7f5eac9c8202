import { Group, NativeSelect, Paper, Stack, Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useWrite } from '../api/hooks';
import { spelled } from '../forms/options';
import { RowAction } from '../ui/action';
import { Status } from '../ui/badges';
import { ErrorText } from '../ui/error-text';
import { count, duration } from '../ui/format';
import { LoadOlder, useHistory } from '../ui/history';
import { TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Failure } from '../ui/notices';
import { Time } from '../ui/time';

type Delivery = Schemas['Delivery'];

const STATUSES = [{ value: '', label: 'Any' }, ...spelled(['PENDING', 'DELIVERED', 'FAILED'])];

export function Deliveries({ webhookId }: { webhookId: number }): ReactNode {
  const [status, setStatus] = useState<Delivery['status'] | ''>('');
  const deliveries = useHistory(
    ['deliveries', webhookId, status],
    (client, cursor, signal) =>
      client.webhooks.deliveries(webhookId, { limit: 20, status: status || undefined, cursor }, { signal }),
    { refetchInterval: 4000 },
  );
  return (
    <>
      <NativeSelect
        label="Status"
        maw={200}
        data={STATUSES}
        value={status}
        onChange={({ target }) => setStatus(target.value as typeof status)}
      />
      <Loaded query={deliveries}>
        {(rows) => {
          if (rows.length === 0)
            return <Text c="dimmed">None. Each event that the webhook wants appears here.</Text>;
          return rows.map((delivery) => (
            <DeliveryCard key={delivery.id} webhookId={webhookId} delivery={delivery} />
          ));
        }}
      </Loaded>
      <LoadOlder history={deliveries} nouns="deliveries" />
    </>
  );
}

function DeliveryCard({ webhookId, delivery }: { webhookId: number; delivery: Delivery }): ReactNode {
  const { id, event, runId, status, attempts, nextAttemptAt, createdAt } = delivery;
  const resend = useWrite((client) => client.webhooks.resend(webhookId, id));
  const failure = attempts.at(-1)?.error;
  return (
    <Paper withBorder p="xs" role="group" aria-label={event}>
      <Stack gap={4}>
        <Group gap="xs">
          {runId ? <TextLink to={`/logs/${runId}`}>{event}</TextLink> : <Text fw={500}>{event}</Text>}
          <Status status={status} />
          <Text size="xs" c="dimmed" mr="auto">
            <Time value={createdAt} exact />
          </Text>
          <RowAction loading={resend.isPending} onClick={() => resend.run()}>
            Send again
          </RowAction>
        </Group>
        {failure && (
          <Text size="xs" className="user-text">
            <ErrorText message={failure} />
          </Text>
        )}
        <details>
          <summary className="quiet">
            {count(attempts.length, 'attempt')}
            {nextAttemptAt && (
              <>
                , the next at <Time value={nextAttemptAt} exact />
              </>
            )}
          </summary>
          {attempts.map(({ at, httpStatus, error, durationMs }, index) => (
            <Text key={index} size="xs" className="user-text">
              <Time value={at} exact />: {error ?? `HTTP ${httpStatus}`} ({duration(durationMs)})
            </Text>
          ))}
          <Text size="xs" c="dimmed" ff="monospace">
            {id}
          </Text>
        </details>
        <Failure error={resend.error} />
      </Stack>
    </Paper>
  );
}
