import { Alert, List, Text } from '@mantine/core';
import { IconAlertCircle, IconAlertTriangle, IconLock } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { detailsOf } from '../api/hooks';
import { type Permission, useRefusal } from '../auth/auth';
import { sentence } from './format';
import { TextLink } from './links';

export function Failure({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  const { dependents, runId } = detailsOf(error);
  return (
    <Alert color="red" icon={<IconAlertCircle />} p="sm">
      <Text className="user-text" mah={140} style={{ overflowY: 'auto' }}>
        {error.message}
      </Text>
      {dependents && <Dependents dependents={dependents} />}
      {runId && <TextLink to={`/logs/${runId}`}>View run</TextLink>}
    </Alert>
  );
}

export function Dependents({ dependents }: { dependents: Schemas['Dependent'][] }): ReactNode {
  return (
    <List size="sm" mt={4}>
      {dependents.map(({ type, id, name }) => (
        <List.Item key={`${type}${id}`}>
          {sentence(type)}: <TextLink to={`/${type}s/${id}`}>{name}</TextLink>
        </List.Item>
      ))}
    </List>
  );
}

export function Warnings({ warnings = [] }: { warnings?: string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Alert color="yellow" role="status" icon={<IconAlertTriangle />} p="sm">
      {warnings.map((warning, index) => (
        <Text key={index} className="user-text">
          {warning}
        </Text>
      ))}
    </Alert>
  );
}

/** Says why, where the signed-in key lacks the permission. */
export function Refusal({ needs }: { needs: Permission }): ReactNode {
  const refusal = useRefusal(needs);
  return (
    refusal && (
      <Alert color="gray" role="note" icon={<IconLock />} p="sm">
        {refusal}
      </Alert>
    )
  );
}
