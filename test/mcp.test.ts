import { afterEach, describe, expect, it } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { eventually } from './support/eventually.js';
import { useService } from './support/service.js';
import { number, type Tenant } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const INFO = { name: 'test', version: '1' };
const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47]);

const clients: Client[] = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

const KINDS = {
  '1.x': () => [new OldClient(INFO), OldTransport],
  'current, 2025 handshake': () => [new Client(INFO), StreamableHTTPClientTransport],
  'current, 2026-07-28': () => [
    new Client(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    StreamableHTTPClientTransport,
  ],
} as Record<string, () => [Client, typeof StreamableHTTPClientTransport]>;

async function connect(kind: string, path: string, apiKey: string) {
  const [client, Transport] = KINDS[kind]!();
  const transport = new Transport(new URL(`${service().url}/public/v1/${path}/mcp`), {
    requestInit: { headers: { Authorization: `Bearer ${apiKey}` } },
  });
  await client.connect(transport);
  clients.push(client);
  const use = async (name: string, given = {}) =>
    (await client.callTool({ name, arguments: given })) as { isError: boolean; content: { text: string }[] };
  return { client, transport, use };
}

async function given() {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint(({ path }) => path);
  const find = await tenant.tool({ name: 'find', url: `${url}/{id}`, arguments: [number('id')] });
  const erase = await tenant.tool({ name: 'erase', method: 'DELETE', url, repeatLimit: 1 });
  const photo = await tenant.tool({
    name: 'photo',
    url: upstream.replying(200, { 'content-type': 'image/png' }, PNG).url,
  });
  const skill = await tenant.client.skills.create({ name: 'photos', tools: [{ toolId: photo.id }] });
  const bye = {
    toolId: (await tenant.tool({ name: 'bye', url: `${url}/bye` })).id,
    trigger: { type: 'ON_EVENT', event: 'SESSION_END' },
  } as const;
  const { id: agentId } = await tenant.agent([find, erase, { skillId: skill.id, access: 'BY_NAME' }, bye]);
  const { key } = await tenant.client.apiKeys.create({ name: 'Person', role: 'CLIENT', agentId });
  return { tenant, agentId, key, requests };
}

function post({ http }: Pick<Tenant, 'http'>, agentId: string, body: string | object) {
  return http
    .post(`/public/v1/agents/${agentId}/mcp`)
    .accept('application/json, text/event-stream')
    .type('json')
    .buffer()
    .send(body);
}

describe.each(Object.keys(KINDS))('the client %s', (kind) => {
  it("lists and calls an agent's tools", async () => {
    const { tenant, agentId, key } = await given();
    const { client, use } = await connect(kind, `agents/${agentId}`, key);
    expect(client.getInstructions()).toContain('photos');
    const { tools, nextCursor } = await client.listTools();
    expect(nextCursor).toBeUndefined();
    expect(tools).toMatchObject([
      { name: 'find', annotations: { readOnlyHint: true } },
      { name: 'erase', annotations: { destructiveHint: true } },
      { name: 'open_skill' },
      { name: 'call_tool' },
    ]);

    expect(await use('find', { id: 7 })).toMatchObject({
      isError: false,
      content: [{ type: 'text', text: '/7' }],
    });
    expect(await use('find', { id: 'x' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('must be a number') }],
    });
    await expect(use('nope')).rejects.toMatchObject({ code: -32602 });
    await use('open_skill', { name: 'photos' });
    expect((await use('call_tool', { name: 'photo' })).content).toEqual([
      { type: 'image', mimeType: 'image/png', data: PNG.toString('base64') },
      { type: 'text', text: expect.stringMatching(/^\[File file_/) },
    ]);
    expect((await tenant.client.logs.list({ agentId, trigger: 'AGENT' })).results).toHaveLength(5);
  });

  it("works inside the host's session", async () => {
    const { tenant, agentId } = await given();
    const session = await tenant.client.startSession({ agentId });
    const { use } = await connect(kind, `sessions/${session.id}`, tenant.apiKey);
    expect([(await use('erase')).isError, (await use('erase')).isError]).toEqual([false, true]);
    expect((await tenant.client.logs.list({ sessionId: session.id })).results).toHaveLength(2);
  });
});

it('gives each client that initializes a session of its own, and ends it on request', async () => {
  const { tenant, agentId, key, requests } = await given();
  const [first, second] = [
    await connect('1.x', `agents/${agentId}`, key),
    await connect('current, 2025 handshake', `agents/${agentId}`, key),
  ];
  let changes = 0;
  second.client.setNotificationHandler('notifications/tools/list_changed', () => void changes++);
  await second.use('open_skill', { name: 'photos' });
  await eventually(() => expect(changes).toBe(1));
  expect([
    (await first.client.listTools()).tools.length,
    (await second.client.listTools()).tools.length,
  ]).toEqual([4, 5]);

  const id = first.transport.sessionId!;
  const stranger = {
    http: service().http(
      (await tenant.client.apiKeys.create({ name: 'Other', role: 'CLIENT', agentId })).key,
    ),
  };
  const list = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
  await post(stranger, agentId, list).set('mcp-session-id', id).expect(404);
  await post(stranger, (await tenant.agent()).id, list).expect(403);

  await first.transport.terminateSession();
  expect(requests).toMatchObject([{ path: '/bye' }]);
  await post(tenant, agentId, list).set('mcp-session-id', id).expect(404);
});

it('keeps no state without a session, and refuses what needs one', async () => {
  const { tenant, agentId, key, requests } = await given();
  const { client, use } = await connect('current, 2026-07-28', `agents/${agentId}`, key);
  await use('open_skill', { name: 'photos' });
  expect(await client.listTools()).toMatchObject({ cacheScope: 'private', ttlMs: 0, tools: { length: 4 } });
  expect(await use('erase')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('needs a session') }],
  });
  expect([requests, (await tenant.client.sessions.list()).results]).toEqual([[], []]);
});

it('refuses a foreign origin, and answers broken JSON in JSON-RPC', async () => {
  const { tenant, agentId } = await given();
  await post(tenant, agentId, { jsonrpc: '2.0', id: 1, method: 'ping' })
    .set('origin', 'https://elsewhere.example')
    .expect(403);
  expect(await post(tenant, agentId, '{"jsonrpc":')).toMatchObject({
    status: 400,
    body: { error: { code: -32700 } },
  });
});

describe.each(['agents', 'sessions'])("a 2025 client's cancel, at the address under %s", (under) => {
  it.each(['GET', 'POST'] as const)(
    'stops its %s, and not the call of another client with the same id',
    async (method) => {
      const tenant = await service().newTenant();
      const { url, requests, release } = upstream.holding();
      const agent = await tenant.agent([await tenant.tool({ name: 'slow', method, url })]);
      const id =
        under === 'agents' ? agent.id : (await tenant.client.sessions.create({ agentId: agent.id })).id;
      const open = () => connect('current, 2025 handshake', `${under}/${id}`, tenant.apiKey);
      const [leaving, staying] = [await open(), await open()];
      const stop = new AbortController();
      const cancelled = leaving.client.callTool({ name: 'slow' }, { signal: stop.signal });
      const kept = staying.use('slow');
      await eventually(() => expect(requests).toHaveLength(2));

      stop.abort();
      await expect(cancelled).rejects.toThrow();
      await eventually(async () =>
        expect((await tenant.client.logs.list({ errorCode: 'cancelled' })).results).toHaveLength(1),
      );
      release();
      expect((await kept).isError).toBe(false);
    },
  );
});

it("says that a client cannot end the host's session", async () => {
  const tenant = await service().newTenant();
  const { id } = await tenant.client.sessions.create({ agentId: (await tenant.agent()).id });
  await tenant.http.delete(`/public/v1/sessions/${id}/mcp`).expect(405).expect('allow', 'POST');
  expect((await tenant.client.sessions.get(id)).status).toBe('ACTIVE');
});
