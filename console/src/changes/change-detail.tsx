import { Group, Stack, Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { type Read, useRead } from '../api/hooks';
import { Facts } from '../ui/facts';
import { TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Page, Section } from '../ui/page';
import { Time } from '../ui/time';
import { Diff } from './diff';
import { describeChange, RESOURCE_TYPES } from './labels';
import { ResourceLink } from './resources';
import { Revert } from './revert';
import { Fields } from './value';

type Change = Schemas['Change'];

const useChange = (id: number): Read<Change> => useRead(['change', id], (client) => client.changes.get(id));

function ChangeFacts({ change }: { change: Change }): ReactNode {
  return (
    <Facts
      facts={{
        [RESOURCE_TYPES[change.resourceType]]: <ResourceLink change={change} />,
        Change: describeChange(change),
        Revision: change.revision,
        By: change.by,
        Time: <Time value={change.at} />,
      }}
    />
  );
}

/** `isInRow` is for a change that opens beneath a row, which already says who made it and when. */
export function ChangeDetail({ id, isInRow }: { id: number; isInRow?: boolean }): ReactNode {
  return (
    <Loaded query={useChange(id)}>
      {(change) => (
        <Stack>
          {!isInRow && <ChangeFacts change={change} />}
          {change.action === 'UPDATED' ? (
            <Diff change={change} />
          ) : (
            <div>
              <Text fw={600}>{change.after ? 'As it was at first' : 'As it was at the end'}</Text>
              <Fields fields={change.after ?? change.before ?? {}} />
            </div>
          )}
          <Group gap="4px 16px" fz="xs">
            {isInRow && <TextLink to={`/activity/${id}`}>Open in Activity</TextLink>}
            {change.action === 'UPDATED' && (
              <TextLink to={`/activity/${id}/after`}>All of it after this change</TextLink>
            )}
            <TextLink to={`/activity?batchId=${change.batchId}`}>Changes of the same request</TextLink>
          </Group>
          <Revert change={change} />
        </Stack>
      )}
    </Loaded>
  );
}

/** A resource as one change left it. A run links here for its tool. */
export function VersionPage(): ReactNode {
  return (
    <Loaded query={useChange(Number(useParams().changeId))}>
      {(change) => (
        <Page
          title={`${change.name}, as it was`}
          hint={
            change.after ? `At revision ${change.revision}. Secrets are withheld.` : 'This change deleted it.'
          }
          parent={{ to: '/activity', label: 'Activity' }}
        >
          <Section title="Definition">
            <Fields fields={change.after ?? change.before ?? {}} />
          </Section>
          <Section
            title="The change that left it so"
            actions={<TextLink to={`/activity/${change.id}`}>Open the change</TextLink>}
          >
            <ChangeFacts change={change} />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
