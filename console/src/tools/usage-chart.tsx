import '@mantine/charts/styles.css';
import { BarChart } from '@mantine/charts';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';

const HOUR = new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const SERIES = [
  { name: 'others', label: 'Without error', color: 'yard.5' },
  { name: 'errors', label: 'Errors', color: 'red.6' },
];

export default function UsageChart({
  series,
  isHourly,
}: {
  series: Schemas['UsagePoint'][];
  isHourly: boolean;
}): ReactNode {
  const data = series.map(({ start, runs, errors }) => ({
    start: (isHourly ? HOUR : DAY).format(new Date(start)),
    others: runs - errors,
    errors,
  }));
  return (
    <BarChart
      h={200}
      type="stacked"
      data={data}
      dataKey="start"
      series={SERIES}
      withLegend
      tickLine="none"
      xAxisProps={{ minTickGap: 48 }}
      yAxisProps={{ allowDecimals: false, width: 36 }}
      barChartProps={{ title: `Runs by the ${isHourly ? 'hour' : 'day'}` }}
    />
  );
}
