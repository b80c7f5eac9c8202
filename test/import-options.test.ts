import { expect, it } from '@jest/globals';
import {
  bodyOf,
  documentOf,
  imported,
  namesOf,
  OPERATION,
  param,
  SERVER,
  STRING,
} from './support/reimports.js';
import { useService } from './support/service.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const KEYED = { components: { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'code' } } } };
const LIST = { '/notes': { get: { parameters: [param('query', 'limit')] } } };

it("sends a newly given credential to a newly given baseUrl, on a person's path", async () => {
  const { client, edit, again, id } = await imported(service());
  const credential = (token: string) =>
    client.credentials.create({ name: token, type: 'BEARER', token, origins: [upstream.origin] });
  const [old, fresh] = [await credential('old-token'), await credential('new-token')];
  await edit(() => ({ url: `${SERVER}/mine/{id}`, credentialId: old.id }));
  const { url: baseUrl, requests } = upstream.endpoint();
  for (const options of [{ baseUrl, credentialId: fresh.id }, { baseUrl }, {}]) {
    expect(await again({}, options)).toMatchObject({
      tool: { url: `${baseUrl}/mine/{id}`, credentialId: fresh.id },
      conflicts: [],
    });
  }
  await client.tools.execute(id, { arguments: { id: '7' } });
  expect(requests).toMatchObject([{ path: '/mine/7', headers: { authorization: 'Bearer new-token' } }]);
});

it('applies a baseUrl to a tool that a person moved, and says when that costs their URL', async () => {
  const baseUrl = 'https://test.example/api';
  const { edit, again } = await imported(service(), { baseUrl });
  await edit(() => ({ url: 'https://other.example/api/mine/{id}' }));
  expect((await again()).tool.url).toBe('https://other.example/api/mine/{id}');
  expect((await again({}, { baseUrl })).tool.url).toBe(`${baseUrl}/mine/{id}`);

  await edit(() => ({ url: 'https://other.example/x/{id}' }));
  expect((await again({}, { baseUrl })).conflicts).toEqual([
    ['url', 'https://other.example/x/{id}', `${baseUrl}/notes/{id}`, 'DOCUMENT'],
  ]);
});

it("makes a binding inside a person's body, changes it, and undoes it", async () => {
  const { edit, again } = await imported(service());
  const bodyWith = (owner: string) => `{\n  "via": "bot",\n  "title": {title},\n  "owner": ${owner}\n}`;
  await edit(() => ({ body: bodyWith('{owner}') }));
  const steps = [
    [{ owner: { value: 'bot' } }, '"bot"', []],
    [{ owner: { value: 'bot' } }, '"bot"', []],
    [{ owner: { value: 'ada' } }, '"ada"', []],
    [{ owner: { environment: 'OWNER' } }, '{OWNER}', ['OWNER']],
    [undefined, '{OWNER}', ['OWNER']],
  ] as const;
  for (const [bind, owner, variables] of steps) {
    const { tool, conflicts } = await again({}, { bind });
    expect([tool.body, namesOf(tool.environment), conflicts]).toEqual([bodyWith(owner), variables, []]);
    expect(namesOf(tool.arguments)).not.toContain('owner');
  }
  const { tool } = await again({}, { bind: {} });
  expect(tool).toMatchObject({ body: bodyWith('{owner}'), environment: [], warnings: [] });
  expect(namesOf(tool.arguments)).toContain('owner');
});

it('keeps a bound secret for later imports and new operations, and replaces it when given', async () => {
  const { url: baseUrl, requests } = upstream.endpoint();
  const parameters = [...OPERATION.parameters, param('query', 'api_key')];
  const bind = { code: { value: 'first-code' }, api_key: { value: 'the-api-key' } };
  const { client, id } = await imported(service(), {
    document: documentOf({ parameters }, KEYED),
    baseUrl,
    bind,
  });
  const document = documentOf({ parameters }, KEYED, LIST);
  const report = await client.tools.import({ document });
  expect(report).toMatchObject({ tools: [{ change: 'UNCHANGED' }, { change: 'CREATED' }], warnings: [] });
  expect(JSON.stringify(report)).not.toMatch(/first-code|the-api-key/);
  await client.tools.execute(report.tools[1]!.id!);
  await client.tools.execute(id, { arguments: { id: '1' } });
  await client.tools.import({ document, bind: { ...bind, code: { value: 'second-code' } } });
  await client.tools.import({ document });
  await client.tools.execute(id, { arguments: { id: '1' } });
  expect(requests.map(({ path }) => path.split('?')[1])).toEqual([
    'code=first-code',
    'api_key=the-api-key&code=first-code',
    'api_key=the-api-key&code=second-code',
  ]);
});

it('leaves alone a part that holds a bound secret which no variable can hold', async () => {
  const properties = { title: STRING, login: { type: 'object' } };
  const bind = { login: { value: { user: 'ada', password: 'hunter2-hunter2' } } };
  const { again, read } = await imported(service(), {
    document: documentOf({ requestBody: bodyOf(properties) }),
    bind,
  });
  const { body } = await read();
  const changes = { summary: 'New', requestBody: bodyOf({ ...properties, colour: STRING }) };
  const { tool, report } = await again(changes);
  expect(tool).toMatchObject({ body, description: 'New', environment: [], warnings: [] });
  expect(report.warnings).toContainEqual(expect.stringContaining('Give bind again'));
  expect((await again(changes, { bind })).tool.body).toBe(`${body!.slice(0, -1)},"colour":{colour}}`);
});

it('keeps the options of each tool, also for a document that names no server', async () => {
  const { client } = await service().newTenant();
  const document = documentOf({}, { servers: [] }, LIST);
  await client.tools.import({
    document,
    operations: ['POST /notes/{id}'],
    baseUrl: 'https://a.example',
    bind: { owner: { value: 'ada' } },
  });
  await client.tools.import({ document, operations: ['GET /notes'], baseUrl: 'https://b.example', bind: {} });
  expect((await client.tools.import({ document })).tools).toMatchObject([
    { change: 'UNCHANGED', url: 'https://a.example/notes/{id}', body: expect.stringContaining('"ada"') },
    { change: 'UNCHANGED', url: 'https://b.example/notes' },
  ]);
});

it('connects the tools that an agent lacks, once, and not in a dry run', async () => {
  const { tenant, client, id } = await imported(service());
  const { id: agentId } = await tenant.agent([{ toolId: id, parameters: { id: { value: '1' } } }]);
  const request = { document: documentOf({}, {}, LIST), connect: { agentId, access: 'BY_SEARCH' as const } };
  const foreign = { agentId: (await (await service().newTenant()).agent()).id };
  await expect(client.tools.import({ ...request, connect: foreign })).rejects.toMatchObject({
    details: { issues: [{ path: ['connect', 'agentId'], code: 'invalid_reference' }] },
  });
  await client.tools.import({ ...request, dryRun: true });
  expect((await client.tools.list()).results).toHaveLength(1);
  expect((await client.connections.list()).results).toHaveLength(1);

  const { tools } = await client.tools.import(request);
  expect(tools[1]).toMatchObject({ change: 'CREATED', agents: [{ id: agentId }] });
  await client.tools.import(request);
  expect((await client.connections.list()).results).toMatchObject([
    { toolId: id, access: 'ALWAYS_ON', parameters: { id: { value: '1' } } },
    { toolId: tools[1]!.id, access: 'BY_SEARCH' },
  ]);
});
