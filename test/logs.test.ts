import { expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { eventually } from './support/eventually.js';
import { useInstallations, useService } from './support/service.js';
import { call, type Tenant, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const install = useInstallations();
const upstream = useUpstream();

async function exportOf({ client }: Tenant, query = {}) {
  const bytes = Buffer.from(await (await client.logs.export(query)).arrayBuffer());
  return { bytes, rows: parse(bytes, { bom: true, columns: true }) as Record<string, string>[] };
}

it('has a POST as running before the other side hears of it', async () => {
  const tenant = await service().newTenant();
  const { url } = upstream.endpoint(async () =>
    (await tenant.client.logs.list()).results.map(({ status }) => status),
  );
  const run = await tenant.run({ method: 'POST', url });
  expect(run.output).toEqual(['RUNNING']);
  expect(await tenant.client.logs.get(run.id)).toMatchObject({
    status: 'SUCCESS',
    toolRevision: 1,
    attempts: 1,
    request: { method: 'POST', url },
  });
});

it('filters by every field, newest first', async () => {
  const tenant = await service().newTenant();
  const [first, second] = [
    await tenant.tool({ url: upstream.endpoint().url }),
    await tenant.tool({ url: upstream.replying(500, {}).url }),
  ];
  const direct = await tenant.client.tools.execute(first.id);
  const agent = await tenant.agent([second]);
  const session = await tenant.client.startSession({ agentId: agent.id });
  const { run } = await call(session, second.callName);
  const { connectionId } = await tenant.client.logs.get(run.id);

  const ids = async (query: Parameters<typeof tenant.client.logs.list>[0]) =>
    (await tenant.client.logs.list(query).all()).map(({ id }) => id);
  expect(await ids({ limit: 1 })).toEqual([run.id, direct.id]);
  const filters = [
    { status: 'ERROR' },
    { toolId: second.id },
    { agentId: agent.id },
    { sessionId: session.id },
    { connectionId },
    { trigger: 'AGENT' },
    { errorCode: 'http_error' },
    { from: run.startedAt },
  ];
  for (const filter of filters) expect(await ids(filter as never)).toEqual([run.id]);
  expect(await ids({ to: direct.startedAt })).toEqual([direct.id]);
  expect((await exportOf(tenant, { status: 'ERROR' })).rows).toMatchObject([
    { id: run.id, agentName: agent.name },
  ]);
  for (const query of ['from=yesterday', 'from=2030-02-30', 'cursor=x', 'limit=0', 'stauts=ERROR']) {
    expect((await tenant.http.get(`/public/v1/logs?${query}`)).status).toBe(400);
  }
});

it.each(['GET', 'POST'] as const)('cancels a running %s', async (method) => {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.holding();
  const pending = tenant.run({ method, url });
  const { id } = await eventually(async () => {
    const { results } = await tenant.client.logs.list({ status: 'RUNNING' });
    expect([results.length, requests.length]).toEqual([1, 1]);
    return results[0]!;
  });
  expect((await tenant.client.logs.cancel(id)).status).toBe('CANCELLED');
  expect((await pending).error).toMatchObject({ code: 'cancelled', delivery: 'UNKNOWN' });
  await expect(tenant.client.logs.cancel(id)).rejects.toMatchObject({ code: 'conflict' });
});

it('keeps the start of a long field, and marks it', async () => {
  const tenant = await service().newTenant();
  const run = await tenant.run(
    { method: 'POST', url: upstream.endpoint().url, body: '["{v}"]', arguments: [text('v')] },
    { v: '東'.repeat(100_000) },
  );
  const { input, request, cut } = await tenant.client.logs.get(run.id);
  expect(cut).toEqual(['input', 'request']);
  expect(request).toMatchObject({ method: 'POST', body: expect.stringMatching(/東… \[cut/) });
  expect(Buffer.byteLength(input as string)).toBeLessThanOrEqual(256 * 1024);
});

it('exports CSV in which JSON, line breaks and formulas stay what they are', async () => {
  const tenant = await service().newTenant();
  const outputs = [{ a: 'x, "y"' }, 'one\r\ntwo', '東京', '=2+2', '- first item', '@x', -5, false];
  for (const output of outputs) await tenant.run({ name: '+tool', url: upstream.endpoint(() => output).url });

  const { bytes, rows } = await exportOf(tenant);
  expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(rows.map(({ output }) => output).reverse()).toEqual([
    '{"a":"x, \\"y\\""}',
    'one\r\ntwo',
    '東京',
    "'=2+2",
    "'- first item",
    "'@x",
    '-5',
    'false',
  ]);
  expect(rows[0]).toMatchObject({
    toolName: "'+tool",
    id: expect.stringMatching(/^run_/),
    httpStatus: '200',
  });
});

it('logs and exports every one of many concurrent runs', async () => {
  const tenant = await service().newTenant();
  const tool = await tenant.tool({ method: 'POST', url: upstream.endpoint().url });
  const agent = await tenant.agent([tool]);
  const session = await tenant.client.startSession({ agentId: agent.id });
  const batch = Array(60).fill({ id: 'same', function: { name: tool.callName, arguments: '' } });
  const runs = (await Promise.all(Array.from({ length: 10 }, () => session.run(batch)))).flatMap(
    (result) => result.runs,
  );

  expect((await exportOf(tenant)).rows.map(({ id }) => id).sort()).toEqual(runs.map(({ id }) => id).sort());
  expect((await tenant.client.tools.get(tool.id)).usage).toEqual({ runs: 600, errors: 0 });
});

it('removes runs and sessions past their retention, and closes runs that were left open', async () => {
  const installation = await install();
  const first = await installation.start();
  const tenant = await first.newTenant();
  const { url } = upstream.endpoint();
  const [old, open] = [await tenant.run({ url }), await tenant.run({ url })];
  const { id: agentId } = await tenant.agent();
  const [idle, used] = [
    await tenant.client.sessions.create({ agentId }),
    await tenant.client.sessions.create({ agentId }),
  ];
  await first.stop();

  const oldId = `run_${(Date.now() - 3 * 86_400_000).toString(16).padStart(12, '0')}${'0'.repeat(14)}`;
  await installation.sql(`
    UPDATE runs SET id = '${oldId}' WHERE id = '${old.id}';
    UPDATE runs SET status = 'RUNNING', detail = '{}', expires_at = now() WHERE id = '${open.id}';
    UPDATE sessions SET active_at = now() - interval '3 days' WHERE id = '${idle.id}'`);
  const client = (await installation.start({ TOOLYARD_LOG_RETENTION_DAYS: '2' })).client(tenant.apiKey);
  await eventually(async () => {
    expect((await client.logs.list()).results).toMatchObject([{ id: open.id, status: 'CANCELLED' }]);
    expect((await client.sessions.list()).results).toMatchObject([{ id: used.id }]);
  });
  expect((await client.logs.get(open.id)).error).toMatchObject({ code: 'interrupted', delivery: 'UNKNOWN' });
});
