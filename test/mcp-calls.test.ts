import { beforeAll, describe, expect, it } from '@jest/globals';
import { failWrites, REFUSED } from './support/failing-writes.js';
import { useInstallations } from './support/service.js';
import { number, type Tenant } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const install = useInstallations();
const upstream = useUpstream();
const [JSON_TYPE, STREAM] = ['application/json', 'text/event-stream'];
const MODERN =
  '"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}';
const LONG = '9007199254740993';

let tenant: Tenant;
let path: string;
let unlogged: unknown[];

beforeAll(async () => {
  const installation = await install();
  await failWrites(installation, REFUSED, { runs: `NEW.tool_name = 'unlogged'` });
  tenant = await (await installation.start()).newTenant();
  const find = await tenant.tool({
    name: 'find',
    url: `${upstream.endpoint((request) => request.path).url}/{id}`,
    arguments: [number('id')],
  });
  const { url, requests } = upstream.endpoint();
  const agent = await tenant.agent([
    { toolId: find.id, access: 'BY_SEARCH' },
    find,
    await tenant.tool({ name: 'unlogged', method: 'POST', url }),
  ]);
  [path, unlogged] = [`/public/v1/agents/${agent.id}/mcp`, requests];
});

const message = (name: string, more = '') =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}"${more}}}`;

async function post(body: string, headers: object = {}) {
  const reply = await tenant.http
    .post(path)
    .type('json')
    .set({ accept: `${JSON_TYPE}, ${STREAM}`, ...headers })
    .buffer()
    .send(body);
  const texts =
    reply.type === STREAM
      ? [...reply.text.matchAll(/^data: (.*)$/gm)].map(([, data]) => data!)
      : [reply.text];
  return { status: reply.status, type: reply.type, messages: texts.flatMap((each) => JSON.parse(each)) };
}

const modern = (name: string) => ({
  'mcp-protocol-version': '2026-07-28',
  'mcp-method': 'tools/call',
  'mcp-name': name,
});

describe.each<[string, (name: string, more?: string, headers?: object) => ReturnType<typeof post>]>([
  ['from a 2025 client', (name, more, headers) => post(message(name, more), headers)],
  [
    'with a progress token',
    (name, more = '', headers = {}) => post(message(name, `${more},"_meta":{"progressToken":1}`), headers),
  ],
  [
    'in a batch',
    (name, more, headers) =>
      post(`[${message(name, more)},{"jsonrpc":"2.0","method":"notifications/initialized"}]`, headers),
  ],
  [
    'from a 2026 client',
    (name, more = '', headers = {}) =>
      post(message(name, `${more},${MODERN}`), { ...modern(name), ...headers }),
  ],
])('tools/call %s', (_, send) => {
  const found = {
    status: 200,
    messages: [{ id: 1, result: { isError: false, content: [{ text: `/${LONG}` }] } }],
  };

  it.each([
    ['a long integer', 'find', `,"arguments":{"id":${LONG}}`],
    ['arguments as text', 'find', `,"arguments":"{\\"id\\":${LONG}}"`],
    ['an unknown member', 'find', `,"arguments":{"id":${LONG}},"colour":"red"`],
    ['call_tool', 'call_tool', `,"arguments":{"name":"find","arguments":{"id":${LONG}}}`],
  ])('takes %s', async (_, name, more) => {
    expect(await send(name, more)).toMatchObject(found);
  });

  it.each([
    [JSON_TYPE, JSON_TYPE],
    ['*/*', JSON_TYPE],
    ['Text/Event-Stream', STREAM],
    ['text/*', STREAM],
    ['application/json;q=0, */*', STREAM],
  ])('answers Accept: %s with %s', async (accept, type) => {
    expect(await send('find', `,"arguments":{"id":${LONG}}`, { accept })).toMatchObject({ ...found, type });
  });

  it.each([
    { 'content-type': 'text/plain' },
    { 'content-type': 'application/x-www-form-urlencoded' },
    { 'mcp-session-id': 'null' },
  ] as Record<string, string>[])('answers a client that sends %j', async (headers) => {
    expect(await send('find', `,"arguments":{"id":${LONG}}`, headers)).toMatchObject(found);
    for (const params of ['null', '[]', '{"cursor":null,"_meta":null}'])
      expect(
        await post(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":${params}}`, {
          ...headers,
          'mcp-protocol-version': '',
        }),
      ).toMatchObject({ messages: [{ result: { tools: expect.any(Array) } }] });
  });

  it('refuses a client that accepts neither', async () => {
    expect(await send('find', '', { accept: 'application/json-seq' })).toMatchObject({
      status: 406,
      messages: [{ error: { code: -32000 } }],
    });
  });

  it('gives wrong arguments a result, and a wrong name an error', async () => {
    expect((await send('find', ',"arguments":[1]')).messages).toMatchObject([{ result: { isError: true } }]);
    expect((await send('none')).messages).toMatchObject([{ error: { code: -32602 } }]);
  });

  it('is a 503 if its start cannot be logged, as over REST', async () => {
    expect(await send('unlogged')).toMatchObject({
      status: 503,
      messages: [{ error: { details: { reason: 'not_sent' } } }],
    });
    expect(unlogged).toEqual([]);
  });
});

it.each([
  ['no name', '{"jsonrpc":"2.0","id":1,"method":"tools/call"}', {}, 200, -32602],
  ['an id that is none', message('find').replace('"id":1', '"id":null'), {}, 400, -32600],
  [
    'initialize beside it',
    `[{"jsonrpc":"2.0","id":2,"method":"initialize"},${message('find')}]`,
    {},
    400,
    -32600,
  ],
  ['an unknown revision', message('find'), { 'mcp-protocol-version': '1999-01-01' }, 400, -32022],
  ['a header that names another tool', message('find', `,${MODERN}`), modern('other'), 400, -32020],
  ['none of the 2026 headers', message('find', `,${MODERN}`), {}, 400, -32020],
])('refuses a call with %s', async (_, body, headers, status, code) => {
  expect(await post(body, headers)).toMatchObject({ status, messages: [{ error: { code } }] });
});

it.each([JSON_TYPE, STREAM])(
  'answers every request of a mixed batch, and a lone ping, as %s',
  async (accept) => {
    const ping = '{"jsonrpc":"2.0","id":2,"method":"ping"}';
    expect(await post(`[${message('find', ',"arguments":{"id":5}')},${ping}]`, { accept })).toMatchObject({
      type: accept,
      messages: [
        { id: 1, result: { content: [{ text: '/5' }] } },
        { id: 2, result: {} },
      ],
    });
    expect(await post(ping, { accept })).toMatchObject({ type: accept, messages: [{ id: 2, result: {} }] });
  },
);
