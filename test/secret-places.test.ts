import { describeWithPython } from './sandbox/python.js';
import { expect, it } from '@jest/globals';
import { echo } from './support/echo.js';
import { useService } from './support/service.js';
import { call, type Tenant, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const CANARY = 'canary-7Qx41';
const bearer = (name: string) => [{ key: 'Authorization', value: `Bearer {${name}}` }];

async function viewerOf(tenant: Tenant) {
  return service().client((await tenant.client.apiKeys.create({ name: 'Viewer', role: 'VIEWER' })).key);
}

it('a bare key is a secret from a variable, and a lookup from the model', async () => {
  const tenant = await service().newTenant();
  const { url } = echo(upstream);
  const maps = await tenant.run({ url: `${url}?key={MAPS}`, environment: [{ name: 'MAPS', value: CANARY }] });
  const issue = await tenant.run(
    { url: `${url}?key={issue}`, arguments: [text('issue')] },
    { issue: CANARY },
  );
  const project = await tenant.run({
    url: `${url}?key={PROJECT_KEY}`,
    environment: [{ name: 'PROJECT_KEY', value: 'SHOP', secret: false }],
  });
  expect([maps, issue, project].map(({ output }) => output)).toMatchObject([
    { query: ['***'] },
    { query: [CANARY] },
    { query: ['SHOP'] },
  ]);
  expect(await tenant.client.logs.get(issue.id)).toMatchObject({
    input: { issue: CANARY },
    request: { url: `${url}?key=${CANARY}` },
  });
});

it('a value stays secret when it moves to an ordinary place, until it is replaced', async () => {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const { url } = echo(upstream);
  const tool = await tenant.tool({
    name: 'look',
    url: `${url}?a={OWN}&b={AGENTS}&c={bound}&d={inSkill}`,
    arguments: [text('bound', { required: false }), text('inSkill', { required: false })],
    environment: [{ name: 'OWN', value: `${CANARY}-a` }, { name: 'AGENTS' }],
  });
  const environment = [{ name: 'AGENTS', value: `${CANARY}-b` }];
  const agent = await tenant.agent([{ toolId: tool.id, parameters: { bound: { value: `${CANARY}-c` } } }], {
    environment,
  });
  await client.skills.create({
    name: 'unconnected',
    tools: [{ toolId: tool.id, parameters: { inSkill: { value: `${CANARY}-d` } } }],
  });
  const session = await client.startSession({ agentId: agent.id });
  const readAll = async () =>
    JSON.stringify([
      await client.tools.list(),
      await client.agents.list(),
      await client.connections.list(),
      await client.skills.list(),
    ]);
  expect((await readAll()).match(/canary-7Qx41-./g)).toHaveLength(4);

  // The whole read is written back, with its `secret: false`, as a form does.
  const headers = ['OWN', 'AGENTS', 'bound', 'inSkill'].flatMap(bearer);
  await client.tools.update(tool.id, { ...tool, headers });
  await client.tools.update(tool.id, { headers: [] });
  expect((await readAll()) + (await call(session, 'look')).text).not.toContain(CANARY);

  await client.tools.update(tool.id, {
    environment: [{ name: 'OWN', value: 'eu-west-1', secret: false }, { name: 'AGENTS' }],
  });
  expect((await call(session, 'look')).run.output).toMatchObject({ query: ['eu-west-1', '***', '***'] });
});

it("an agent's or a session's variable that one tool signs in with is a secret in all of them", async () => {
  const tenant = await service().newTenant();
  const { url } = echo(upstream);
  const environment = [{ name: 'SHOP' }];
  const signing = await tenant.tool({ url, headers: bearer('SHOP'), environment });
  const skill = await tenant.client.skills.create({ name: 'shop', tools: [{ toolId: signing.id }] });
  const plain = await tenant.tool({ name: 'plain', url: `${url}/{SHOP}`, environment });
  const agent = await tenant.agent([plain, { skillId: skill.id, access: 'BY_NAME' }]);
  const session = await tenant.client.startSession({ agentId: agent.id, environment: { SHOP: CANARY } });
  expect((await call(session, 'plain')).run.output).toMatchObject({ path: '/***' });

  const edited = await tenant.client.agents.update(agent.id, {
    environment: [{ name: 'SHOP', value: CANARY, secret: false }],
  });
  expect(edited.environment).toEqual([{ name: 'SHOP', secret: true, hasValue: true }]);
});

it("a member of an argument that is named like a secret is one, and the argument's other members are not", async () => {
  const tenant = await service().newTenant();
  const viewer = await viewerOf(tenant);
  const user = { name: 'Ada Lovelace', login: { password: CANARY } };
  const fields = { name: 'add', method: 'POST', url: echo(upstream).url, body: '[{user}]' } as const;
  const tool = await tenant.tool({
    ...fields,
    arguments: [text('user', { dataType: 'OBJECT', defaultValue: JSON.stringify(user) })],
  });
  const run = await tenant.client.tools.execute(tool.id, { arguments: { user } });
  const shown = { name: 'Ada Lovelace', login: { password: '***' } };
  expect(run.output).toMatchObject({ json: [shown] });
  expect((await viewer.logs.get(run.id)).input).toEqual({ user: shown });

  const session = await tenant.client.startSession({ agentId: (await tenant.agent([tool])).id });
  await tenant.agent([{ toolId: tool.id, parameters: { user: { value: user } } }]);
  const seen = [await viewer.tools.get(tool.id), await viewer.connections.list(), await session.tools()];
  expect(JSON.stringify(seen) + (await tenant.traces(run.id))).not.toContain(CANARY);
});

it('a call with hundreds of passwords inside an argument runs, and logs none', async () => {
  const tenant = await service().newTenant();
  const users = Array.from({ length: 300 }, (_, index) => ({ password: `${CANARY}-${index}.` }));
  const run = await tenant.run(
    {
      method: 'POST',
      url: upstream.endpoint(({ body }) => JSON.parse(body)).url,
      body: '[{users}]',
      arguments: [text('users', { dataType: 'ARRAY' })],
    },
    { users },
  );
  expect(run.status).toBe('SUCCESS');
  expect(await tenant.traces(run.id)).not.toContain(CANARY);
});

it('a short secret is masked as it was sent and as a whole string, and nowhere else', async () => {
  const tenant = await service().newTenant();
  const said = ['Bearer x7k2q', 'x7k2q', "No key 'x7k2q'", 'order-x7k2q-1', 'Bearer x7k2qz'];
  const run = await tenant.run({
    url: upstream.endpoint(() => said).url,
    headers: bearer('API_TOKEN'),
    environment: [{ name: 'API_TOKEN', value: 'x7k2q' }],
  });
  expect(run.output).toEqual(['Bearer ***', '***', "No key '***'", 'order-x7k2q-1', 'Bearer x7k2qz']);
});

it('the user name of a Basic credential is write-only where it is the key', async () => {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const basic = { type: 'BASIC', origins: [upstream.origin] } as const;
  const key = await client.credentials.create({
    ...basic,
    origins: [...basic.origins],
    name: 'Key',
    username: CANARY,
    password: 'X',
  });
  await client.credentials.create({
    ...basic,
    origins: [...basic.origins],
    name: 'Person',
    username: 'ada',
    password: CANARY,
  });
  const listed = await (await viewerOf(tenant)).credentials.list().all();
  expect(listed.map(({ username }) => username)).toEqual([undefined, 'ada']);

  const url = upstream.endpoint(() => ({ who: CANARY, size: 'X' })).url;
  expect((await tenant.run({ url, credentialId: key.id })).output).toEqual({ who: '***', size: 'X' });
  await expect(client.credentials.update(key.id, { password: 'a-real-password' })).rejects.toMatchObject({
    details: { issues: [{ path: ['username'] }] },
  });
});

it.each([
  [
    'JSON',
    'application/json',
    JSON.stringify({ access_token: CANARY, again: CANARY, next_page_token: 'page-two' }),
  ],
  ['a form', 'application/x-www-form-urlencoded', `access_token=${CANARY}&next_page_token=page-two`],
  ['XML', 'text/xml', `<r><SessionToken>${CANARY}</SessionToken><NextToken>page-two</NextToken></r>`],
  ['a link', 'application/json', JSON.stringify({ next: `/a?access_token=${CANARY}&pageToken=page-two` })],
  ...[100_000, 400_000].map((size) => [
    `JSON of ${size} characters`,
    'application/json',
    JSON.stringify({ a: { refresh_token: CANARY }, next_page_token: 'page-two', more: 'x'.repeat(size) }),
  ]),
])('a token in a reply of %s reaches the caller, and not the log', async (_, type, body) => {
  const tenant = await service().newTenant();
  const run = await tenant.run({ url: upstream.replying(200, { 'content-type': type }, body).url });
  expect([JSON.stringify(run.output).includes(CANARY), run.masked]).toEqual([true, false]);
  const traces = await tenant.traces(run.id);
  expect([traces.includes(CANARY), traces.includes('page-two')]).toEqual([false, true]);
  expect((await tenant.client.logs.get(run.id)).masked).toBe(true);
});

it("a secret inside a variable's value, or typed into an address, is found there", async () => {
  const tenant = await service().newTenant();
  const { url } = echo(upstream);
  const run = await tenant.run({
    url: '{BASE}/x',
    environment: [{ name: 'BASE', value: `${url}?api_key=${CANARY}` }],
  });
  const { id } = await tenant.agent();
  const baseUrl = `${url}?api_key=${CANARY}`;
  await tenant.client.agents.updateSetting(id, { llm: { provider: 'OPENAI', model: 'small', baseUrl } });
  const oauth = { tokenUrl: baseUrl, clientId: 'a', clientSecret: 'b', origins: [upstream.origin] };
  await tenant.client.credentials.create({ name: 'Shop', type: 'OAUTH2', ...oauth });

  const viewer = await viewerOf(tenant);
  const seen = [
    run,
    await viewer.tools.list(),
    await viewer.agents.getSetting(id),
    await viewer.credentials.list(),
  ];
  expect(JSON.stringify(seen) + (await tenant.traces(run.id))).not.toContain(CANARY);
  expect((await tenant.client.agents.getSetting(id)).llm?.baseUrl).toBe(baseUrl);
});

it.each([
  ['data.access_token', 0],
  ["join(' ', ['Bearer', data.access_token])", 0],
  ['users[].password', 0],
  ['data.tokens.refresh', 0],
  ['data.access_token', 100_000],
])(
  'the filter %s gives the caller a secret, and not the log (%d more characters)',
  async (responseFilter, size) => {
    const tenant = await service().newTenant();
    const users = Array.from({ length: 30 }, (_, index) => ({ password: `${CANARY}-${index}.` }));
    const data = { access_token: `${CANARY}-a`, tokens: { refresh: `${CANARY}-r` } };
    const { url } = upstream.endpoint(() => ({ data, users, more: 'x'.repeat(size) }));
    const run = await tenant.run({ url, responseFilter });
    expect([JSON.stringify(run.output).includes(CANARY), run.masked]).toEqual([true, false]);
    expect(await tenant.traces(run.id)).not.toContain(CANARY);
    expect((await tenant.client.logs.get(run.id)).masked).toBe(true);
  },
);

it('a session variable that fills one secret argument is a secret in every tool', async () => {
  const tenant = await service().newTenant();
  const { url } = echo(upstream);
  const signing = await tenant.tool({ url, headers: bearer('p'), arguments: [text('p')] });
  const plain = await tenant.tool({ name: 'plain', url: `${url}/{p}`, arguments: [text('p')] });
  const agent = await tenant.agent(
    [signing, plain].map(({ id }) => ({ toolId: id, parameters: { p: { variable: 'theirs' } } })),
  );
  const session = await tenant.client.startSession({ agentId: agent.id, variables: { theirs: CANARY } });
  const { run } = await call(session, 'plain');
  expect(run.output).toMatchObject({ path: '/***' });
  expect(await tenant.traces(run.id)).not.toContain(CANARY);
});

it('a refused call hides a secret argument that was given at the wrong depth', async () => {
  const tenant = await service().newTenant();
  const tool = { url: echo(upstream).url, headers: bearer('p'), arguments: [text('p')] };
  const run = await tenant.run(tool, { arguments: { p: CANARY } });
  expect((await tenant.client.logs.get(run.id)).input).toEqual({ arguments: { p: '***' } });
});

it('an argument that is declared as no secret is readable in the log, whatever its name', async () => {
  const tenant = await service().newTenant();
  const tool = { url: `${echo(upstream).url}?token={token}`, arguments: [text('token', { secret: false })] };
  const run = await tenant.run(tool, { token: CANARY });
  expect((await tenant.client.logs.get(run.id)).input).toEqual({ token: CANARY });
});

it("a value that an import binds to an API's key is a secret, and the next import replaces it", async () => {
  const tenant = await service().newTenant();
  const { url, requests } = echo(upstream);
  const document = JSON.stringify({
    openapi: '3.0.3',
    info: { title: 'Weather', version: '1' },
    servers: [{ url }],
    paths: { '/now': { get: {} } },
    components: { securitySchemes: { main: { type: 'apiKey', in: 'query', name: 'who' } } },
  });
  for (const value of [`${CANARY}-a`, `${CANARY}-b`]) {
    const report = await tenant.client.tools.import({ document, bind: { who: { value } } });
    const run = await tenant.client.tools.execute(report.tools[0]!.id, {});
    expect(requests.at(-1)!.path).toContain(`who=${value}`);
    expect(JSON.stringify([report, run]) + (await tenant.traces(run.id))).not.toContain(CANARY);
  }
});

describeWithPython('a Python function', () => {
  it('keeps a variable secret that its code signs in with', async () => {
    const { client } = await service().newTenant();
    const content = `import os
HELD = os.getenv("SHOP", "").strip()

def f():
    headers = {"Authorization": "Bearer " + os.environ["GH"], "Region": os.environ["REGION"]}
    headers["X-Api-Key"] = f"{HELD}"
    return [*headers.values(), *dict(password=os.environ["DB"]).values()]
`;
    const files = [{ name: 'main.py', content }];
    const { tools } = await client.modules.create({ name: 'a', files, tools: [{ function: 'f' }] });
    const environment = { GH: `${CANARY}-a`, SHOP: `${CANARY}-b`, DB: `${CANARY}-c`, REGION: 'eu-west-1' };
    const { output } = await client.tools.execute(tools[0]!.id, { environment });
    expect(output).toEqual(['Bearer ***', 'eu-west-1', '***', '***']);
  });
});
