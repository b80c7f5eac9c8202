import { Group, SegmentedControl, Skeleton, Text } from '@mantine/core';
import { lazy, type ReactNode, Suspense } from 'react';
import { useRead } from '../api/hooks';
import { labelled } from '../forms/options';
import { Facts } from '../ui/facts';
import { duration } from '../ui/format';
import { TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';
import { useAddressParams } from '../ui/use-params';

const UsageChart = lazy(() => import('./usage-chart'));
const PERIODS = labelled({ 1: '24 hours', 3: '3 days', 30: '30 days' });

export function ToolUsage({ toolId }: { toolId: number }): ReactNode {
  const [params, setParams] = useAddressParams();
  const days = Number(params.days) || 3;
  const usage = useRead(['usage', toolId, days], (client) => client.tools.usage(toolId, { days }));
  const actions = (
    <Group>
      <TextLink to={`/logs?toolId=${toolId}`}>View logs</TextLink>
      <SegmentedControl
        size="xs"
        aria-label="Period"
        data={PERIODS}
        value={String(days)}
        onChange={(next) => setParams({ days: next })}
      />
    </Group>
  );
  return (
    <Section title="Usage" actions={actions}>
      <Loaded query={usage}>
        {({ runs, errors, medianDurationMs, series }) => (
          <>
            <Facts
              size="xl"
              facts={{
                Runs: runs.toLocaleString(),
                Errors: errors.toLocaleString(),
                'Median duration': duration(medianDurationMs),
              }}
            />
            {runs === 0 ? (
              <Text c="dimmed">It has not run in this period.</Text>
            ) : (
              <Suspense fallback={<Skeleton h={200} />}>
                <UsageChart series={series} isHourly={days <= 7} />
              </Suspense>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
