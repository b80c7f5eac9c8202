import { describe, expect, it } from '@jest/globals';
import type { Schemas } from '../sdk/src/index.js';
import { findFreePort } from './support/private-postgres.js';
import { useService } from './support/service.js';
import { number, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const url = 'https://api.example.com/things';

describe('saving', () => {
  it('fills in defaults, changes only what is given, and counts edits', async () => {
    const { client } = await service().newTenant();
    const tool = await client.tools.create({
      name: 'Fetch contact',
      method: 'GET',
      url,
      repeatLimit: 2,
      tags: ['a'],
      arguments: [{ name: 'n', dataType: 'DECIMAL' }],
    });
    expect(tool).toMatchObject({
      ...{
        type: 'API_CALL',
        callName: 'fetch_contact',
        status: 'ACTIVE',
        timeoutMs: 30_000,
        retries: 0,
        allowDuplicateCalls: true,
      },
      ...{
        revision: 1,
        agents: [],
        usage: { runs: 0, errors: 0 },
        warnings: ['Argument "n" is not used in the request.'],
      },
      arguments: [{ name: 'n', dataType: 'NUMBER', required: true }],
    });
    const updated = await client.tools.update(tool.id, { name: 'Renamed', repeatLimit: null, tags: ['b'] });
    expect(updated).toEqual({
      ...tool,
      name: 'Renamed',
      repeatLimit: null,
      tags: ['b'],
      revision: 2,
      updatedAt: expect.any(String),
    });
    expect(await client.tools.get(tool.id)).toEqual(updated);
  });

  it('lists every problem, each with its place', async () => {
    const { http } = await service().newTenant();
    const { status, body } = await http
      .post('/public/v1/tools')
      .send({ name: '', method: 'FETCH', timeoutMs: 0, colour: 1, arguments: [{ name: 'a"', type: 1 }] });
    expect(status).toBe(400);
    expect(body.error.details.issues.map(({ path }: Schemas['Issue']) => path.join('.')).sort()).toEqual([
      'arguments.0.dataType',
      'arguments.0.name',
      'arguments.0.type',
      'colour',
      'method',
      'name',
      'timeoutMs',
      'url',
    ]);
  });

  it.each<[Partial<Schemas['CreateTool']>, string]>([
    [{ arguments: [number('n', { defaultValue: 'many' })] }, 'The default of "n" must be a number'],
    [{ arguments: [text('n'), text('n')] }, 'declared twice'],
    [{ arguments: [text('n')], environment: [{ name: 'n' }] }, 'cannot be both'],
    [{ arguments: [text('n', { schema: { minLength: 'two' } })] }, 'minLength'],
    [{ arguments: [text('n', { schema: { pattern: '(?=a)' } })] }, 'cannot be used'],
    [{ arguments: [text('n', { schema: { $ref: 'https://example.com/x' } })] }, 'cannot be used'],
    [{ arguments: Array.from({ length: 501 }, (_, index) => text(`a${index}`)) }, '500'],
    [{ body: '{"a":}' }, 'line 1, column 6'],
    [{ body: 'x', form: [{ key: 'a', value: 'b' }] }, 'either body or form'],
    [{ responseFilter: 'a[' }, 'JMESPath'],
    [{ callName: 'open_skill' }, 'built-in'],
    [{ credentialId: 999_999 }, 'no credential'],
    [{ name: 'a\0b' }, 'NUL'],
  ])('refuses a bad tool (%#), and stores nothing', async (fields, reason) => {
    const tenant = await service().newTenant();
    await expect(tenant.tool({ url, ...fields })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining(reason),
    });
    expect((await tenant.client.tools.list()).results).toEqual([]);
  });

  it('keeps call names unique, also when tools are created at once', async () => {
    const tenant = await service().newTenant();
    const tools = await Promise.all(
      Array.from({ length: 8 }, () => tenant.tool({ name: 'Current time', url })),
    );
    expect(new Set(['current_time', ...tools.map(({ callName }) => callName)]).size).toBe(9);
    await expect(
      tenant.client.tools.update(tools[0]!.id, { callName: tools[1]!.callName }),
    ).rejects.toMatchObject({ code: 'conflict' });
    await expect(tenant.client.tools.update(tools[0]!.id, { type: 'PYTHON' })).rejects.toMatchObject({
      status: 400,
    });
  });

  it('keeps the runs of a deleted tool, and frees its name', async () => {
    const tenant = await service().newTenant();
    const tool = await tenant.tool({ name: 'gone', url: upstream.endpoint().url });
    const run = await tenant.client.tools.execute(tool.id);
    await tenant.client.tools.delete(tool.id);
    await expect(tenant.client.tools.execute(tool.id)).rejects.toMatchObject({ code: 'not_found' });
    expect(await tenant.client.logs.get(run.id)).toMatchObject({ toolId: tool.id, toolName: 'gone' });
    expect((await tenant.tool({ name: 'gone', url })).callName).toBe('gone');
  });
});

it('filters and pages the list, and reports usage', async () => {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const busy = await tenant.tool({
    name: '100% busy',
    url: `${upstream.endpoint().url}/{n}`,
    arguments: [number('n')],
    tags: ['x', 'y'],
  });
  const idle = await tenant.tool({
    name: '100 idle',
    description: 'Rarely Used',
    url,
    status: 'PAUSED',
    tags: ['x'],
  });
  const agent = await tenant.agent([idle]);
  for (const n of [1, 2, 'bad']) await client.tools.execute(busy.id, { arguments: { n } });

  const ids = async (query: Parameters<typeof client.tools.list>[0]) =>
    (await client.tools.list(query).all()).map(({ id }) => id);
  for (const query of [
    { filterText: '0%' },
    { tag: 'y' },
    { status: 'ACTIVE' as const },
    { minRuns: 3 },
    { createdTo: busy.createdAt },
  ]) {
    expect(await ids(query)).toEqual([busy.id]);
  }
  for (const query of [
    { filterText: 'rarely used' },
    { agentId: agent.id },
    { maxRuns: 2 },
    { updatedFrom: idle.updatedAt },
  ]) {
    expect(await ids(query)).toEqual([idle.id]);
  }
  expect(await ids({ type: 'PYTHON' })).toEqual([]);
  expect(await ids({ limit: 1, createdTo: idle.createdAt.slice(0, 10) })).toEqual([busy.id, idle.id]);
  expect((await client.tags.list()).results).toEqual([
    { name: 'x', toolCount: 2 },
    { name: 'y', toolCount: 1 },
  ]);

  const usage = await client.tools.usage(busy.id);
  expect(usage).toMatchObject({ runs: 3, errors: 1, medianDurationMs: expect.any(Number) });
  expect(usage.series.reduce((sum, { runs }) => sum + runs, 0)).toBe(3);
  expect((await client.tools.get(busy.id)).usage).toEqual({ runs: 3, errors: 1 });
});

describe('testing', () => {
  it('shows the request and the reply of a tool that cannot be executed', async () => {
    const tenant = await service().newTenant();
    const endpoint = upstream.replying(418, { 'content-type': 'text/plain' }, 'teapot');
    const tool = await tenant.tool({
      status: 'PAUSED',
      url: `${endpoint.url}/{id}`,
      arguments: [text('id')],
    });
    expect((await tenant.client.tools.execute(tool.id, { arguments: { id: '1' } })).error?.code).toBe(
      'tool_unavailable',
    );

    const result = await tenant.client.tools.test(tool.id, { values: { id: '1' } });
    expect(result).toMatchObject({
      status: 418,
      data: 'teapot',
      contentLength: 6,
      headers: { 'content-type': 'text/plain' },
      request: { url: `${endpoint.url}/1` },
    });
    expect((await tenant.client.logs.get(result.runId!)).trigger).toBe('TEST');
    expect(await tenant.client.tools.test(tool.id, { values: { id: '2' }, dryRun: true })).toMatchObject({
      runId: null,
      request: { url: `${endpoint.url}/2` },
    });
    await expect(tenant.client.tools.test(tool.id)).rejects.toMatchObject({
      status: 400,
      details: { issues: [{ path: ['values', 'id'] }] },
    });
    expect(endpoint.requests).toHaveLength(1);
  });

  it('answers 502 where there is no reply', async () => {
    const tenant = await service().newTenant();
    const closed = `http://127.0.0.1:${await findFreePort()}`;
    const tool = await tenant.tool({ url: closed });
    await expect(tenant.client.tools.test(tool.id)).rejects.toMatchObject({
      status: 502,
      code: 'upstream_error',
      details: { reason: 'network_error' },
    });
  });

  it('previews unsaved changes, and stores nothing', async () => {
    const tenant = await service().newTenant();
    const { id: toolId } = await tenant.tool({ url, environment: [{ name: 'KEY', value: 'stored' }] });
    const tool = { url: `${url}/{id}?k={KEY}`, arguments: [text('id')] };
    expect((await tenant.client.tools.preview({ toolId, tool, values: { id: 'a b' } })).request?.url).toBe(
      `${url}/a%20b?k=***`,
    );
    expect(await tenant.client.tools.preview({ toolId, tool })).toMatchObject({
      request: null,
      issues: [{ path: ['values', 'id'] }],
    });
    expect((await tenant.client.tools.get(toolId)).revision).toBe(1);
  });
});

it("a test takes null and undeclared values, as Frontline's does, but no misplaced dryRun", async () => {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint();
  const tool = await tenant.tool({
    method: 'POST',
    url: `${url}?a={a}`,
    body: '{"a":"{a}","b":"{b}"}',
    arguments: [text('a'), text('b')],
  });
  const { client } = tenant;
  expect(await client.tools.test(tool.id, { values: { a: null, b: 'x', c: 1 } })).toMatchObject({
    status: 200,
    ignored: ['c'],
  });
  await expect(client.tools.test(tool.id, { values: { a: 'x' } })).rejects.toMatchObject({ status: 400 });
  await expect(
    client.tools.test(tool.id, { values: { a: 'x', b: 'x', dryRun: true } }),
  ).rejects.toMatchObject({ status: 400 });
  expect((await client.tools.execute(tool.id, { arguments: { a: null, b: 'x', c: 1 } })).error?.code).toBe(
    'invalid_arguments',
  );
  expect(requests).toMatchObject([{ path: '', body: '{"a":null,"b":"x"}' }]);
});
