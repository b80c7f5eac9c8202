import { Button, Group, Text } from '@mantine/core';
import { IconDownload, IconListDetails, IconRefresh } from '@tabler/icons-react';
import { keepPreviousData } from '@tanstack/react-query';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'react-router';
import { useWrite } from '../api/hooks';
import { type Column, DataTable } from '../ui/data-table';
import { DetailDrawer } from '../ui/detail-drawer';
import { download } from '../ui/download';
import { Empty } from '../ui/empty';
import { Filters, NoMatches, useFilterQuery } from '../ui/filters';
import { count, duration } from '../ui/format';
import { LoadOlder, useHistory } from '../ui/history';
import { TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Failure } from '../ui/notices';
import { Page } from '../ui/page';
import { Time } from '../ui/time';
import { RUN_TRIGGERS } from './labels';
import { useLogFilters } from './log-filters';
import { RunStatus } from './run-badge';
import { RunDetail } from './run-detail';
import { pollingOf } from './run-status';

type Entry = Schemas['LogEntry'];

const COLUMNS: Column<Entry>[] = [
  { title: 'Tool', cell: (run) => <RunLink run={run} /> },
  {
    title: 'Status',
    cell: (run) => <RunStatus run={run} />,
  },
  { title: 'Agent', isMinor: true, cell: ({ agentName }) => agentName ?? <Text c="dimmed">None</Text> },
  { title: 'Trigger', isMinor: true, cell: ({ trigger }) => RUN_TRIGGERS[trigger] },
  { title: 'Duration', isMinor: true, align: 'right', cell: ({ durationMs }) => duration(durationMs) },
  {
    title: 'Time',
    align: 'right',
    cell: ({ startedAt }) => (
      <Text c="dimmed">
        <Time value={startedAt} exact />
      </Text>
    ),
  },
];

function RunLink({ run }: { run: Entry }): ReactNode {
  return (
    <span className="user-text">
      <TextLink to={`/logs/${run.id}${useLocation().search}`} keepScroll>
        {run.toolName || 'Unnamed'}
      </TextLink>
    </span>
  );
}

export function LogsPage(): ReactNode {
  const { runId } = useParams();
  const filters = useLogFilters();
  const query = useFilterQuery(filters);
  const runs = useHistory(
    ['logs', query],
    (client, cursor, signal) => client.logs.list({ ...query, cursor }, { signal }),
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => pollingOf(state.data?.pages[0]?.results ?? [], 2000),
    },
  );
  const csv = useWrite(async (client) =>
    download(await (await client.logs.export(query)).blob(), 'toolyard-logs.csv'),
  );
  const actions = (
    <>
      <Button variant="default" leftSection={<IconRefresh size={16} />} onClick={() => void runs.refetch()}>
        Refresh
      </Button>
      <Button
        variant="default"
        leftSection={<IconDownload size={16} />}
        loading={csv.isPending}
        onClick={() => csv.run()}
      >
        Export CSV
      </Button>
    </>
  );
  return (
    <Page title="Logs" hint="Every run, newest first, including calls that were refused." actions={actions}>
      <Filters filters={filters} />
      <Failure error={csv.error ?? (runs.data ? runs.error : null)} />
      <Loaded query={runs}>
        {(rows) => (
          <RunList rows={rows} isFiltered={Object.keys(query).length > 0}>
            <LoadOlder history={runs} nouns="runs" />
          </RunList>
        )}
      </Loaded>
      <DetailDrawer title="Run details" size={620} listPath="/logs">
        {runId && <RunDetail runId={runId} />}
      </DetailDrawer>
    </Page>
  );
}

function RunList({
  rows,
  isFiltered,
  children,
}: {
  rows: Entry[];
  isFiltered: boolean;
  children: ReactNode;
}): ReactNode {
  if (rows.length === 0 && isFiltered) return <NoMatches noun="runs" />;
  if (rows.length === 0) {
    return (
      <Empty
        icon={IconListDetails}
        title="Nothing has run yet"
        hint="Test a tool or try an agent, and each run appears here with its input and output."
      >
        <Button component={Link} to="/playground" variant="default">
          Open the Playground
        </Button>
      </Empty>
    );
  }
  return (
    <>
      <DataTable label="Runs" rows={rows} columns={COLUMNS} rowKey={({ id }) => id} />
      <Group justify="space-between">
        <Text size="xs" c="dimmed" role="status">
          {count(rows.length, 'run')} shown
        </Text>
        {children}
      </Group>
    </>
  );
}
