import { expect, it } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Schemas } from '../sdk/src/index.js';
import { useService } from './support/service.js';
import { call, number, text, toolNames } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();

async function sessionWith(...tools: Partial<Schemas['CreateTool']>[]) {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint(({ path }) => path);
  const created = [];
  for (const tool of tools) created.push(await tenant.tool({ ...tool, url: url + (tool.url ?? '') }));
  return {
    requests,
    session: await tenant.client.startSession({ agentId: (await tenant.agent(created)).id }),
  };
}

const find = {
  name: 'find',
  description: 'Finds.',
  url: '/{id}',
  arguments: [number('id', { description: 'Which.' })],
};
const parameters = {
  type: 'object',
  properties: { id: { type: 'number', description: 'Which.' } },
  required: ['id'],
  additionalProperties: false,
};
const named = { name: 'find', description: 'Finds.' };
const failed = expect.stringContaining('is required');

it.each([
  {
    format: 'openai',
    tools: [{ type: 'function', function: { ...named, parameters } }],
    calls: ['{"id":7}', ''].map((given, id) => ({
      id: `c${id}`,
      type: 'function',
      function: { name: 'find', arguments: given },
    })),
    messages: [
      { role: 'tool', tool_call_id: 'c0', content: '/7' },
      { role: 'tool', tool_call_id: 'c1', content: failed },
    ],
  },
  {
    format: 'openai-responses',
    tools: [{ type: 'function', ...named, parameters, strict: false }],
    calls: [
      { type: 'reasoning' },
      { type: 'function_call', id: 'fc', call_id: 'c0', name: 'find', arguments: '{"id":7}' },
    ],
    messages: [{ type: 'function_call_output', call_id: 'c0', output: '/7' }],
  },
  {
    format: 'anthropic',
    tools: [{ ...named, input_schema: parameters }],
    calls: [
      { type: 'text', text: 'Looking.' },
      ...[{ id: 7 }, {}].map((input, id) => ({ type: 'tool_use', id: `c${id}`, name: 'find', input })),
    ],
    messages: [
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'c0', content: '/7', is_error: false },
          { type: 'tool_result', tool_use_id: 'c1', content: failed, is_error: true },
        ],
      },
    ],
  },
  {
    format: 'gemini',
    tools: [{ functionDeclarations: [{ ...named, parametersJsonSchema: parameters }] }],
    calls: [
      { text: 'Looking.' },
      { functionCall: { name: 'find', args: { id: 7 } } },
      { id: 'c1', name: 'find' },
    ],
    messages: [
      {
        role: 'user',
        parts: [
          { functionResponse: { name: 'find', response: { output: '/7' } } },
          { functionResponse: { id: 'c1', name: 'find', response: { error: failed } } },
        ],
      },
    ],
  },
  {
    format: 'mcp',
    tools: [{ ...named, title: 'find', inputSchema: parameters, annotations: { readOnlyHint: true } }],
    calls: [{ name: 'find', arguments: { id: 7 } }],
    messages: [{ content: [{ type: 'text', text: '/7' }], isError: false }],
  },
] as const)('speaks $format', async ({ format, tools, calls, messages }) => {
  const session = (await sessionWith(find)).session.as(format);
  expect((await session.tools()).tools).toEqual(tools);
  expect((await session.run(calls)).messages).toEqual(messages);
});

it("refuses a call in another provider's shape, which would go unanswered", async () => {
  const { session } = await sessionWith(find);
  await expect(
    session.as('anthropic').run([{ type: 'function', function: { name: 'find' } }]),
  ).rejects.toMatchObject({ message: expect.stringContaining('openai format') });
  await expect(session.run([{ type: 'tool_use', name: 'find' }])).rejects.toMatchObject({
    message: expect.stringContaining('anthropic format'),
  });
});

it('gives every tool a distinct, legal name that routes back to it', async () => {
  const given = [
    'Find parcel',
    'Find_parcel',
    '3D quote',
    '查询',
    `${'x'.repeat(89)}a`,
    `${'x'.repeat(89)}b`,
  ];
  const { session } = await sessionWith(...given.map((name, index) => ({ name, url: `/${index}` })));
  const names = await toolNames(session);
  expect(new Set(names).size).toBe(6);
  for (const [index, name] of names.entries()) {
    expect(name).toMatch(/^[A-Za-z_][A-Za-z0-9_-]{0,63}$/);
    expect((await call(session, name)).text).toBe(`/${index}`);
  }
});

it('gives illegal argument names aliases, and sends them under their own', async () => {
  const declared = [number('page[size]'), number('$top'), number('top')];
  const { session } = await sessionWith({
    name: 'list',
    queryParams: declared.map(({ name }) => ({ key: name, value: `{${name}}` })),
    arguments: declared,
  });
  expect((await session.tools()).tools[0]!.function.parameters.required).toEqual([
    'page_size',
    'top_2',
    'top',
  ]);
  expect((await call(session, 'list', { page_size: 1, top_2: 2, top: 3 })).text).toBe(
    '?page%5Bsize%5D=1&%24top=2&top=3',
  );
  expect((await call(session, 'list', { top_2: 2, top: 3 })).text).toContain('"page_size" is required');
});

it('writes schemas that providers take, and still enforces the originals', async () => {
  const tree = {
    $schema: 'x',
    $ref: '#/$defs/part',
    $defs: {
      part: { type: 'object', properties: { parts: { type: 'array', items: { $ref: '#/$defs/part' } } } },
    },
  };
  const declared = [
    text('rows', { dataType: 'ARRAY' }),
    text('meta', { dataType: 'OBJECT' }),
    text('tree', { dataType: 'OBJECT', schema: tree }),
  ];
  const { session } = await sessionWith({ name: 'tally', arguments: declared }, { name: 'ping' });
  const [tally, ping] = (await session.tools()).tools.map((tool) => tool.function.parameters);
  expect(tally!.properties).toEqual({
    rows: { type: 'array', items: {} },
    meta: { type: 'object', properties: {}, additionalProperties: true },
    tree: { type: 'object', properties: { parts: { type: 'array', items: {} } } },
  });
  expect(new Ajv2020().validateSchema(tally!)).toBe(true);
  expect(ping!.properties).toEqual({});
  expect((await session.as('gemini').tools()).tools[0]!.functionDeclarations[1]).toEqual({
    name: 'ping',
    description: 'ping',
  });
  expect(
    (await call(session, 'tally', { rows: [], meta: {}, tree: { parts: [{ parts: [1] }] } })).text,
  ).toContain('"tree" at /parts/0/parts/0 must be object');
});

it('has Gemini send a 64-bit id as text, and sends it on as a number', async () => {
  const { session, requests } = await sessionWith({
    name: 'get',
    method: 'POST',
    body: '[{id}]',
    arguments: [number('id', { schema: { type: 'integer', format: 'int64' } })],
  });
  const gemini = session.as('gemini');
  expect(
    (await gemini.tools()).tools[0]!.functionDeclarations[0]!.parametersJsonSchema!.properties.id,
  ).toMatchObject({ type: 'string' });
  await gemini.run([{ functionCall: { name: 'get', args: { id: '9007199254740993' } } }]);
  expect(requests[0]!.body).toBe('[9007199254740993]');
});

it("refuses a list past a provider's limit, and never drops a tool", async () => {
  const { session } = await sessionWith(...Array.from({ length: 129 }, () => ({})));
  await expect(session.tools()).rejects.toMatchObject({
    status: 409,
    message: expect.stringMatching(/129 .* 128\. .*BY_SEARCH/),
  });
  expect((await session.as('mcp').tools()).tools).toHaveLength(129);
});
