import { Text } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useLocation, useParams } from 'react-router';
import { useRefusal } from '../auth/auth';
import { byName, labelled, type Option } from '../forms/options';
import { DetailDrawer } from '../ui/detail-drawer';
import { Empty } from '../ui/empty';
import { type Filter, Filters, NoMatches, useFilterQuery } from '../ui/filters';
import { TextLink } from '../ui/links';
import { Page } from '../ui/page';
import { ChangeDetail } from './change-detail';
import { ChangeTable } from './change-table';
import { describeChange, RESOURCE_TYPES } from './labels';
import { useResources } from './resources';
import { type Entry, useChanges } from './use-changes';

const FILTERS: Filter[] = [
  { name: 'resourceType', label: 'Type' },
  { name: 'apiKeyId', label: 'By key' },
  { name: 'from', label: 'From', type: 'datetime-local' },
  { name: 'to', label: 'Until', type: 'datetime-local', isEnd: true },
  { name: 'batchId', label: 'Request id', more: true },
];

function useTypeOptions(): Option[] {
  const refusals: Record<string, string | undefined> = {
    WEBHOOK: useRefusal('webhooks'),
    KEY: useRefusal('keys'),
    ACCOUNT: useRefusal('operate'),
  };
  return labelled(RESOURCE_TYPES).filter(({ value }) => !refusals[value]);
}

/** Only an admin can list keys, and a revoked one is in no list. So the keys in view are offered too. */
function useKeyOptions(entries: Entry[] = []): Option[] {
  const { data: keys = [] } = useResources('KEY', !useRefusal('keys'));
  const names = new Map(keys.map(({ id, name = '' }) => [id, name]));
  for (const { change } of entries) if (change.apiKeyId !== null) names.set(change.apiKeyId, change.by);
  return byName([...names].map(([id, name]) => ({ id, name })));
}

export function ActivityPage(): ReactNode {
  const { search } = useLocation();
  const { changeId } = useParams();
  const query = useFilterQuery(FILTERS);
  const changes = useChanges(query);
  const options: Record<string, Option[]> = {
    resourceType: useTypeOptions(),
    apiKeyId: useKeyOptions(changes.data),
  };
  return (
    <Page title="Activity" hint="Who changed what in this account, newest first.">
      <Filters filters={FILTERS.map((filter) => ({ ...filter, options: options[filter.name] }))} />
      {query.batchId && (
        <Text c="dimmed">These are the changes of one request. Open any of them to revert it, or all.</Text>
      )}
      <ChangeTable
        changes={changes}
        opener={(change) => (
          <TextLink to={`/activity/${change.id}${search}`} keepScroll>
            {describeChange(change)}
          </TextLink>
        )}
        empty={
          Object.keys(query).length > 0 ? (
            <NoMatches noun="changes" />
          ) : (
            <Empty
              icon={IconHistory}
              title="Nothing has changed yet"
              hint="Each edit of a tool, an agent or anything else appears here, with a way to take it back."
            />
          )
        }
      />
      <DetailDrawer title="Change details" size={720} listPath="/activity">
        {changeId && <ChangeDetail key={changeId} id={Number(changeId)} />}
      </DetailDrawer>
    </Page>
  );
}
