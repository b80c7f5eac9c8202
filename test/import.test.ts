import { expect, it } from '@jest/globals';
import { useService } from './support/service.js';
import { call } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();

const path = (name: string) => ({ name, in: 'path', required: true, schema: { type: 'string' } });
const body = (type: string, properties: object) => ({
  required: true,
  content: { [type]: { schema: { type: 'object', properties, required: Object.keys(properties) } } },
});
const SEND = {
  operationId: 'CreateMessage',
  summary: 'Send a text message',
  parameters: [path('AccountSid')],
  requestBody: body('application/x-www-form-urlencoded', {
    To: { type: 'string' },
    Body: { type: 'string' },
  }),
};
const PATHS = {
  '/Accounts/{AccountSid}/Messages.json': { post: SEND },
  '/calls/{id}': { get: { summary: 'Fetch a phone call', parameters: [path('id')] } },
  '/files': { options: {} },
};

function documentOf(paths: object, url = upstream.origin): string {
  const secured = {
    security: [{ basic: [] }],
    components: { securitySchemes: { basic: { type: 'http', scheme: 'basic' } } },
  };
  return JSON.stringify({
    openapi: '3.0.3',
    info: { title: 'Phones', version: '1' },
    servers: [{ url }],
    paths,
    ...secured,
  });
}

it('makes tools that an agent finds by search and calls correctly', async () => {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const { url, requests } = upstream.endpoint();
  const { id: credentialId } = await client.credentials.create({
    name: 'Phones',
    type: 'BASIC',
    username: 'AC1',
    password: 'pw',
    origins: [upstream.origin],
  });
  const report = await client.tools.import({
    document: documentOf(PATHS, url),
    credentialId,
    bind: { AccountSid: { environment: 'SID' } },
  });
  expect(report).toMatchObject({
    tools: [{ change: 'CREATED' }, { change: 'CREATED' }],
    skipped: [{ operation: 'OPTIONS /files', reason: expect.stringContaining('OPTIONS') }],
    warnings: [],
  });

  const connections = report.tools.map(({ id }) => ({ toolId: id, access: 'BY_SEARCH' as const }));
  const session = await client.startSession({
    agentId: (await tenant.agent(connections, { environment: [{ name: 'SID', value: 'AC1' }] })).id,
  });
  expect(
    (await call(session, 'search_tools', { query: 'send a text message', limit: 1 })).run.output,
  ).toMatchObject({ tools: [{ name: 'CreateMessage' }] });
  await call(session, 'CreateMessage', { To: '+100', Body: 'a&b' });
  expect(requests).toMatchObject([
    {
      path: '/Accounts/AC1/Messages.json',
      body: 'To=%2B100&Body=a%26b',
      headers: { authorization: `Basic ${btoa('AC1:pw')}` },
    },
  ]);
});

it('previews with dryRun, and says which credential to create', async () => {
  const { client } = await service().newTenant();
  const report = await client.tools.import({
    document: documentOf(PATHS),
    operations: ['CreateMessage'],
    dryRun: true,
  });
  expect(report).toMatchObject({
    tools: [{ id: null, callName: 'CreateMessage' }],
    warnings: [expect.stringContaining('BASIC')],
  });
  expect((await client.tools.list()).results).toEqual([]);
});

it('updates in place, keeps what a person set, and reports what vanished', async () => {
  const { client } = await service().newTenant();
  const bind = { AccountSid: { environment: 'SID' } };
  const [send, fetch] = (await client.tools.import({ document: documentOf(PATHS), bind })).tools;
  await client.tools.update(send!.id!, {
    name: 'Text',
    description: 'Mine',
    repeatLimit: 1,
    environment: [{ name: 'SID', value: 'AC9' }],
  });
  expect((await client.tools.import({ document: documentOf(PATHS), bind })).tools).toMatchObject([
    { change: 'UNCHANGED' },
    { change: 'UNCHANGED' },
  ]);

  const changed = {
    ...SEND,
    operationId: 'Renamed',
    requestBody: body('application/json', { text: { type: 'string' } }),
  };
  const report = await client.tools.import({
    document: documentOf({ '/Accounts/{AccountSid}/Messages.json': { post: changed } }),
    bind,
  });
  expect(report.tools).toMatchObject([
    {
      id: send!.id,
      change: 'UPDATED',
      name: 'Text',
      callName: 'CreateMessage',
      description: 'Mine',
      repeatLimit: 1,
      environment: [{ value: 'AC9' }],
      arguments: [{ name: 'text' }],
    },
  ]);
  expect(report.warnings).toContainEqual(expect.stringContaining('GET /calls/{id} is no longer'));
  expect((await client.tools.get(fetch!.id!)).revision).toBe(1);
});

it('keeps bindings, added headers and secret marks when imported again without them', async () => {
  const { client } = await service().newTenant();
  const [tool] = (
    await client.tools.import({
      document: documentOf(PATHS),
      bind: { AccountSid: { value: 'AC1' } },
      baseUrl: 'https://test.example',
    })
  ).tools;
  const edited = await client.tools.update(tool!.id!, {
    headers: [...tool!.headers, { key: 'X-Mine', value: '1' }],
    arguments: tool!.arguments.map((argument) => ({ ...argument, secret: true })),
  });
  await client.tools.import({ document: documentOf(PATHS) });
  expect(await client.tools.get(tool!.id!)).toEqual(edited);
  expect((await client.tools.import({ document: documentOf(PATHS), bind: {} })).tools[0]!.url).toBe(
    'https://test.example/Accounts/{AccountSid}/Messages.json',
  );
});

it('imports nothing where the document is broken, or would break a connection', async () => {
  const tenant = await service().newTenant();
  const { client } = tenant;
  await expect(client.tools.import({ document: 'openapi: 3.0.0\npaths: [\n  a: }' })).rejects.toMatchObject({
    status: 400,
    message: expect.stringMatching(/line \d/),
  });

  const [send] = (await client.tools.import({ document: documentOf(PATHS), operations: ['CreateMessage'] }))
    .tools;
  await tenant.agent([{ toolId: send!.id, parameters: { To: { variable: 'phone' } } }]);
  const renamed = {
    ...PATHS,
    '/Accounts/{AccountSid}/Messages.json': {
      post: { ...SEND, requestBody: body('application/json', { Recipient: { type: 'string' } }) },
    },
  };
  await expect(client.tools.import({ document: documentOf(renamed) })).rejects.toMatchObject({ status: 409 });
  expect((await client.tools.list()).results).toMatchObject([{ revision: 1 }]);
});

it('downloads a document and its references through the guard', async () => {
  const files: Record<string, unknown> = {
    '/api.json': JSON.parse(
      documentOf({ '/calls/{id}': { get: { parameters: [{ $ref: 'parts.json#/id' }] } } }, '/v1'),
    ),
    '/parts.json': { id: path('id') },
  };
  const { url, requests } = upstream.endpoint((request) => files[request.path]);
  await expect(
    (await service().newTenant([])).client.tools.import({ url: `${url}/api.json` }),
  ).rejects.toMatchObject({ message: expect.stringContaining('not a public address') });
  expect(requests).toEqual([]);
  const { tools } = await (await service().newTenant()).client.tools.import({ url: `${url}/api.json` });
  expect(tools).toMatchObject([{ url: `${upstream.origin}/v1/calls/{id}`, arguments: [{ name: 'id' }] }]);
});
