import { addTools } from './add-tools.js';
import {
  defineContact,
  interleave,
  latencyMs,
  median,
  ratio,
  report,
  send,
  type Target,
  timeMs,
} from './measure.js';
import { memoryMiB, type Rig, type Server, type Service, sql } from './rig.js';

const agentOf = (number: string): string =>
  `('00000000-0000-4000-8000-' || lpad((${number})::text, 12, '0'))::uuid`;
const hoursAgo = (hours: number): string => new Date(Date.now() - hours * 3_600_000).toISOString();

const READS = [
  'logs',
  ...[
    'status=ERROR',
    'status=SUCCESS',
    'status=CANCELLED',
    'errorCode=timeout',
    'trigger=SESSION_END',
    'trigger=TEST',
  ].map((filter) => `logs?${filter}`),
  ...['toolId=7', 'connectionId=7', 'sessionId=ses_77', 'agentId=00000000-0000-4000-8000-000000000007'].map(
    (filter) => `logs?${filter}`,
  ),
  `logs?from=${hoursAgo(40)}`,
  `logs?to=${hoursAgo(40)}`,
  'tools',
  'tools?minRuns=1',
  'tools/1/usage',
];

/** What must not slow down as the log and the catalogue grow. */
export async function scale(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  const [small, large] = [await fill(rig, upstream, 100_000), await fill(rig, upstream, 1_000_000)];

  let worst = { path: '', small: 1, large: 0 };
  for (const path of READS) {
    const times = await interleave({ small, large }, ({ url }) =>
      latencyMs({ url: `${url}/public/v1/${path}`, expects: '{"r' }, 11),
    );
    if (times.large / times.small > worst.large / worst.small) worst = { path, ...times };
  }
  const measured = `${ratio(worst.large, worst.small, 'ms')} for the worst of ${READS.length}, \`${worst.path}\``;
  report(
    'Log pages, tool list and usage: 1,000,000 runs against 100,000',
    'at most 2×',
    measured,
    worst.large <= 2 * worst.small,
  );

  const [few, many] = [await exportAll(small), await exportAll(large)];
  const memory = `${many.peakMiB} MiB against ${few.peakMiB} for 100,000; ${many.seconds} s; calls meanwhile ${many.callMs} ms (median), ${many.slowestMs} at worst`;
  report(
    'CSV export of 1,000,000 runs',
    'flat memory, calls answered',
    memory,
    many.peakMiB < 1.25 * few.peakMiB,
  );

  await addTools(large, upstream, 9900);
  const call = await interleave({ small, large }, ({ call }) => latencyMs(call));
  report(
    'A call with 10,000 tools against 100',
    'the same time',
    ratio(call.large, call.small, 'ms'),
    call.large < 1.15 * call.small,
  );
}

/** A hundred tools, and two days of runs among ten agents, of which one in twenty failed. */
async function fill(rig: Rig, upstream: Server, runs: number): Promise<Service & { call: Target }> {
  const service = await rig.startToolyard('postgres');
  const call = await defineContact(service, upstream.url);
  await addTools(service, upstream, 99);
  await send(call);
  await sql(
    service.databaseUrl,
    `INSERT INTO runs (account_id, id, started_at, tool_id, tool_name, agent_id, session_id, connection_id, trigger,
       api_key_id, status, error_code, duration_ms, detail)
     SELECT 1, 'run_' || lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || lpad(to_hex(n), 14, '0'), at,
       n % 100 + 1, 'contact', ${agentOf('n / 10 % 10')}, 'ses_' || n / 10, n % 100 + 1,
       CASE WHEN n % 10 = 9 THEN 'SESSION_END' ELSE 'AGENT' END, 1,
       CASE WHEN n % 20 = 3 THEN 'ERROR' ELSE 'SUCCESS' END,
       CASE WHEN n % 1000 = 3 THEN 'timeout' WHEN n % 20 = 3 THEN 'http_error' END, random() * 100, detail
     FROM (SELECT detail FROM runs) AS sample, generate_series(1, ${runs}) AS n,
       LATERAL (SELECT now() - interval '48 hours' * (1 - n::float8 / ${runs}) AS at) AS moment;
     INSERT INTO run_counts (account_id, tool_id, hour, connection_id, built_in, runs, errors)
     SELECT 1, tool_id, date_bin('1 hour', started_at, 'epoch'), connection_id, '', count(*), count(error_code)
     FROM runs WHERE connection_id IS NOT NULL GROUP BY 2, 3, 4`,
  );
  await sql(service.databaseUrl, 'VACUUM ANALYZE');
  return { ...service, call };
}

async function exportAll({
  client,
  pid,
  call,
}: Service & { call: Target }): Promise<
  Record<'peakMiB' | 'seconds' | 'callMs' | 'slowestMs', string | number> & { peakMiB: number }
> {
  const times: number[] = [];
  let [peakMiB, isDone] = [0, false];
  const exporting = timeMs(async () =>
    (await client.logs.export()).body?.pipeTo(new WritableStream()),
  ).finally(() => (isDone = true));
  while (!isDone) {
    times.push(await timeMs(() => send(call)));
    peakMiB = Math.max(peakMiB, Math.round(memoryMiB(pid)));
  }
  const slowestMs = Math.round(times.reduce((a, b) => Math.max(a, b)));
  return {
    peakMiB,
    seconds: Math.round((await exporting) / 1000),
    callMs: median(times).toFixed(1),
    slowestMs,
  };
}
