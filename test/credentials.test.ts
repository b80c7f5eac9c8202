import { afterAll, describe, expect, it } from '@jest/globals';
import type { Schemas } from '../sdk/src/index.js';
import { eventually } from './support/eventually.js';
import { OAUTH_CLIENT, startOAuthServer } from './support/oauth-server.js';
import { useService } from './support/service.js';
import { call } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const elsewhere = useUpstream();
const SECRET = 'canary/7Qx41';

it.each<[Partial<Schemas['CreateCredential']>, object]>([
  [{ type: 'BEARER', token: SECRET }, { headers: { authorization: `Bearer ${SECRET}` } }],
  [
    { type: 'BASIC', username: 'me', password: SECRET },
    { headers: { authorization: `Basic ${btoa(`me:${SECRET}`)}` } },
  ],
  [
    { type: 'BASIC', username: SECRET, password: '' },
    { headers: { authorization: `Basic ${btoa(`${SECRET}:`)}` } },
  ],
  [{ type: 'API_KEY', in: 'HEADER', key: 'X-Shop', value: SECRET }, { headers: { 'x-shop': SECRET } }],
  [{ type: 'API_KEY', in: 'QUERY', key: 'k', value: SECRET }, { path: '?a=1&k=canary%2F7Qx41' }],
])('signs a request with %j, and shows the secret nowhere', async (fields, expected) => {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint((request) => request);
  const credential = await tenant.client.credentials.create({
    name: 'Shop',
    type: 'BEARER',
    origins: [upstream.origin],
    ...fields,
  });
  expect(await tenant.client.credentials.update(credential.id, credential)).toEqual(credential);
  const run = await tenant.run({ url: `${url}?a=1`, credentialId: credential.id });
  expect(requests[0]).toMatchObject(expected);
  expect(JSON.stringify([credential, run]) + (await tenant.traces(run.id))).not.toMatch(
    new RegExp(`7Qx41|${btoa(`me:${SECRET}`)}`),
  );
});

it('goes only to its origins, which change only with the secret', async () => {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const { id } = await client.credentials.create({
    name: 'Shop',
    type: 'BEARER',
    token: SECRET,
    origins: [upstream.origin, 'https://*.Example.com/'],
  });
  const { url, requests } = elsewhere.endpoint();
  const tool = await tenant.tool({ url, credentialId: id });
  expect((await client.tools.execute(tool.id)).error).toMatchObject({
    code: 'egress_blocked',
    message: expect.stringContaining(elsewhere.origin),
  });
  const isCovered = async (other: string) =>
    (await client.tools.preview({ toolId: tool.id, tool: { url: other } })).request !== null;
  const others = [
    'https://eu.example.com',
    'https://notexample.com',
    'http://eu.example.com',
    'https://eu.example.com:8443',
  ];
  expect(await Promise.all(others.map(isCovered))).toEqual([true, false, false, false]);

  await expect(client.credentials.update(id, { origins: [elsewhere.origin] })).rejects.toMatchObject({
    message: expect.stringContaining('give token again'),
  });
  await expect(
    client.credentials.update(id, { origins: ['https://*.com'], token: 'x' }),
  ).rejects.toMatchObject({ status: 400 });
  await expect(client.credentials.delete(id)).rejects.toMatchObject({
    details: { dependents: [{ type: 'tool', id: tool.id }] },
  });
  expect(requests).toEqual([]);
});

it("lets two sessions of one agent use two customers' credentials", async () => {
  const tenant = await service().newTenant();
  const create = async (token: string, { client } = tenant) =>
    (await client.credentials.create({ name: token, type: 'BEARER', token, origins: [upstream.origin] })).id;
  const [shared, ada, ben] = [await create('shared'), await create('ada'), await create('ben')];
  const { url, requests } = upstream.endpoint();
  const { id: agentId } = await tenant.agent([
    await tenant.tool({ name: 'mine', url, credentialId: shared }),
  ]);
  const start = (other: number) => tenant.client.startSession({ agentId, credentials: { [shared]: other } });

  const sessions = [await start(ada), await start(ben)];
  for (const session of sessions) await call(session, 'mine');
  await expect(start(await create('foreign', await service().newTenant()))).rejects.toMatchObject({
    status: 400,
  });
  await tenant.client.credentials.delete(ben);
  expect((await call(sessions[1]!, 'mine')).run.error?.code).toBe('missing_environment');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer ada', 'Bearer ben']);
});

describe('OAuth', () => {
  const stops: (() => void)[] = [];
  afterAll(() => stops.forEach((stop) => stop()));

  async function given({ signsIn = true, seconds = 3600 } = {}) {
    const server = await startOAuthServer(seconds);
    stops.push(server.stop);
    const tenant = await service().newTenant();
    const { url, requests } = upstream.endpoint(async ({ headers }, response) => {
      response.statusCode = (await server.isValid(headers.authorization)) ? 200 : 401;
      return headers;
    });
    const refreshToken = signsIn ? await server.signIn('ada') : undefined;
    const fields = { ...OAUTH_CLIENT, tokenUrl: server.tokenUrl, scopes: ['orders'], refreshToken };
    const credential = await tenant.client.credentials.create({
      name: 'Shop',
      type: 'OAUTH2',
      origins: [upstream.origin],
      ...fields,
    });
    const tool = await tenant.tool({ method: 'POST', url, credentialId: credential.id });
    const execute = () => tenant.client.tools.execute(tool.id);
    const fifty = async () => [
      ...new Set((await Promise.all(Array.from({ length: 50 }, execute))).map(({ status }) => status)),
    ];
    return {
      server,
      client: tenant.client,
      credential,
      execute,
      fifty,
      lastToken: () => requests.at(-1)!.headers.authorization,
    };
  }

  it('gets one token for many calls with client credentials, and masks it', async () => {
    const { server, execute, fifty } = await given({ signsIn: false });
    expect(await fifty()).toEqual(['SUCCESS']);
    expect((await execute()).output).toMatchObject({ authorization: 'Bearer ***' });
    expect(server.grants).toEqual(['client_credentials']);
  });

  it('renews once for fifty calls that get a 401, and keeps the rotated token across an edit', async () => {
    const { server, client, credential, execute, fifty, lastToken } = await given();
    await execute();
    await client.credentials.update(credential.id, { ...credential, name: 'Renamed' });
    await server.revoke(lastToken());
    expect(await fifty()).toEqual(['SUCCESS']);
    expect(server.grants).toEqual(['refresh_token', 'refresh_token']);
  });

  it('renews a token that has expired', async () => {
    const { server, execute, lastToken } = await given({ seconds: 2 });
    await execute();
    const first = lastToken();
    await eventually(async () => expect(await server.isValid(first)).toBe(false));
    expect((await execute()).status).toBe('SUCCESS');
    expect(lastToken()).not.toBe(first);
  });

  it('says to sign in again where the refresh is refused', async () => {
    const { server, client, credential, execute } = await given();
    await client.credentials.update(credential.id, { refreshToken: 'no-longer-valid' });
    expect((await execute()).error).toMatchObject({
      delivery: 'NOT_SENT',
      message: expect.stringMatching(/invalid_grant.*Sign in again/),
    });
    await expect(
      client.credentials.update(credential.id, { tokenUrl: elsewhere.origin, clientSecret: 'x' }),
    ).rejects.toMatchObject({ message: expect.stringContaining('refreshToken') });
    await client.credentials.update(credential.id, { refreshToken: await server.signIn('ada') });
    expect((await execute()).status).toBe('SUCCESS');
  });
});
