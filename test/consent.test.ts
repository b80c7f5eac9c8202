import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { describeWithPython } from './sandbox/python.js';
import { chatFixture } from './support/chat-fixture.js';
import { eventually } from './support/eventually.js';
import { codeIn, OAUTH_CLIENT, startOAuthServer } from './support/oauth-server.js';
import { useInstallations, useService } from './support/service.js';
import { call, text, toolNames } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const install = useInstallations();
let oauth: Awaited<ReturnType<typeof startOAuthServer>>;
beforeAll(async () => void (oauth = await startOAuthServer(3600, [service().url])));
afterAll(() => oauth.stop());

const open = async (url: string) => {
  const reply = await fetch(url, { redirect: 'manual' });
  return { status: reply.status, page: await reply.text(), location: reply.headers.get('location') };
};
const codeFrom = async (link: string, account: string) =>
  codeIn((await open(await oauth.consent(link, account))).page);

async function given(fields: object = {}, host = service()) {
  const tenant = await host.newTenant();
  const { client } = tenant;
  const api = upstream.endpoint(
    async ({ headers }, response) =>
      (await oauth.accountOf(headers.authorization)) ?? response.writeHead(401).end(),
  );
  const { id: credentialId } = await client.credentials.create({
    name: '<i>Shop</i>',
    perUser: true,
    origins: [upstream.origin],
    ...oauth.signInFields,
    ...fields,
  });
  const tool = await tenant.tool({ name: 'me', url: api.url, credentialId });
  const run = (userId?: string) => client.tools.execute(tool.id, { userId });
  const link = async (userId: string) => (await client.users.connect(userId, credentialId)).connectUrl;
  const signIn = async (userId: string, account = userId) =>
    client.users.confirm(userId, { code: await codeFrom(await link(userId), account) });
  const lastToken = () => api.requests.at(-1)!.headers.authorization;
  return { tenant, client, api, credentialId, tool, run, link, signIn, lastToken };
}

describe('a consent', () => {
  it('begins with a failed call, counts only with its code, and is told to a webhook but not to the log', async () => {
    const { tenant, client, api, credentialId, tool } = await given();
    const hook = upstream.endpoint();
    await client.webhooks.create({
      url: hook.url,
      events: ['user.connected', 'run.failed', 'run.succeeded'],
    });
    const note = await tenant.tool({
      name: 'note',
      method: 'POST',
      url: upstream.endpoint().url,
      body: '{text}',
      arguments: [text('text')],
    });
    const session = await client.startSession({
      agentId: (await tenant.agent([tool, note])).id,
      userId: 'u1',
    });
    expect(await toolNames(session)).toContain('confirm_sign_in');

    const first = await call(session, 'me');
    const link = first.run.error!.connectUrl!;
    expect([first.run.error, first.text]).toMatchObject([
      { code: 'consent_required', delivery: 'NOT_SENT' },
      expect.stringContaining(link),
    ]);
    const passedOn = await call(session, 'note', { text: `Please open ${link} now` });
    // A chat app's preview does not use the link up.
    expect((await open(link)).location).toMatch(/code_challenge=.*code_challenge_method=S256/);
    const code = await codeFrom(link, 'ada');
    expect([(await call(session, 'me')).run.error?.code, api.requests]).toEqual(['consent_required', []]);

    const confirmed = await call(session, 'confirm_sign_in', {
      code: ` ${code.toLowerCase().replace('-', ' ')}`,
    });
    expect([confirmed.run.status, (await call(session, 'me')).run.output]).toEqual(['SUCCESS', 'ada']);
    await eventually(() => expect(hook.requests).toHaveLength(6));
    const events = hook.requests.map(({ body }) => JSON.parse(body));
    expect(events.find(({ type }) => type === 'user.connected').data).toEqual({ userId: 'u1', credentialId });
    const traces =
      JSON.stringify(events) +
      (await Promise.all([first, passedOn, confirmed].map(({ run }) => tenant.traces(run.id)))).join();
    for (const secret of [link.split('=')[1]!, code, code.toLowerCase().slice(5)])
      expect(traces).not.toContain(secret);
  });

  it('does not count for another user, nor after five wrong tries, nor twice', async () => {
    const { client, link, run } = await given();
    const confirm = (userId: string, code: string) =>
      client.users.confirm(userId, { code }).then(
        () => 200,
        ({ status }) => status,
      );
    const code = await codeFrom(await link('u1'), 'ada');
    await link('u2');
    expect([await confirm('u2', code), await confirm('nobody', code), (await run('u2')).error?.code]).toEqual(
      [400, 400, 'consent_required'],
    );
    for (let tries = 0; tries < 4; tries++) await confirm('u1', 'wrong');
    expect([await confirm('u1', code), await confirm('u1', code)]).toEqual([200, 400]);

    const second = await codeFrom(await link('u3'), 'bob');
    await Promise.all(Array.from({ length: 5 }, () => confirm('u3', 'wrong')));
    expect(await confirm('u3', second)).toBe(400);
  });

  it('ends on a plain page and stores nothing where its callback is altered or repeated', async () => {
    const { client, link, run } = await given();
    const connectUrl = await link('u1');
    const callback = await oauth.consent(connectUrl, 'ada');
    const altered = [
      callback.replace(/state=..../, 'state=AAAA'),
      callback.replace(/state=[^&]*/, ''),
      callback.replace(/code=..../, 'code=AAAA'),
      callback.replace(/code=[^&]*/, ''),
      `${callback}&code=x`,
      `${callback}&error=x&error_description=%3Cscript%3E`,
      `${connectUrl}0`,
    ];
    for (const url of altered)
      expect(await open(url)).toMatchObject({
        status: 400,
        page: expect.not.stringMatching(/<code>|<script>|^\{/),
      });
    await fetch(callback, { method: 'HEAD' });

    const pages = (await Promise.all([open(callback), open(callback)])).sort((a, b) => a.status - b.status);
    expect(pages).toMatchObject([
      { status: 200, page: expect.not.stringContaining('<i>') },
      { status: 410, page: expect.not.stringContaining('<code>') },
    ]);
    expect((await open(connectUrl)).status).toBe(410);
    await client.users.confirm('u1', { code: codeIn(pages[0]!.page) });
    expect((await run('u1')).output).toBe('ada');
  });

  it('is refused when its link, its callback or its code comes late', async () => {
    const installation = await install();
    const environment = { TOOLYARD_PUBLIC_URL: service().url };
    let host = await installation.start(environment);
    const here = (url: string) => url.replace(service().url, host.url);
    const { tenant, link } = await given({}, host);
    const [unopened, callback] = [await link('u1'), await oauth.consent(here(await link('u2')), 'bob')];
    const code = codeIn((await open(here(await oauth.consent(here(await link('u3')), 'cy')))).page);
    await host.stop();
    await installation.sql(`UPDATE consents SET expires_at = now() - interval '11 minutes'`);
    host = await installation.start(environment);
    for (const url of [unopened, callback]) expect((await open(here(url))).page).toMatch(/expired|too old/);
    await expect(host.client(tenant.apiKey).users.confirm('u3', { code })).rejects.toMatchObject({
      status: 400,
    });
  });

  it("sends the code to the host's own page, with the provider's parameters on the way", async () => {
    const { client, link } = await given({
      returnUrl: 'https://app.example.com/back?tab=1',
      authorizationParameters: { access_type: 'offline' },
    });
    const connectUrl = await link('u1');
    expect((await open(connectUrl)).location).toContain('access_type=offline');
    const back = new URL((await open(await oauth.consent(connectUrl, 'ada'))).location!);
    expect([back.origin, back.searchParams.get('tab')]).toEqual(['https://app.example.com', '1']);
    expect((await client.users.confirm('u1', { code: back.searchParams.get('code')! })).status).toBe(
      'ACTIVE',
    );
  });

  it('is confirmed in a chat only with a code that the user has typed', async () => {
    let code = '';
    const confirming = {
      get name() {
        return 'confirm_sign_in';
      },
      get arguments() {
        return JSON.stringify({ code });
      },
    };
    const { tenant, client, agentId, session } = await chatFixture(service, upstream)('OPENAI', [
      confirming,
      'No.',
      confirming,
      'Yes.',
    ]);
    const { id: credentialId } = await client.credentials.create({
      name: 'Shop',
      perUser: true,
      origins: [upstream.origin],
      ...oauth.signInFields,
    });
    await client.connections.create({
      agentId,
      toolId: (await tenant.tool({ url: upstream.origin, credentialId })).id,
    });
    await client.sessions.update(session.id, { userId: 'u1' });
    code = await codeFrom((await client.users.connect('u1', credentialId)).connectUrl, 'ada');
    expect((await session.chat('Read this page')).runs[0]!.error?.message).toContain('has not typed');
    expect((await session.chat(`It says ${code}.`)).runs[0]!.status).toBe('SUCCESS');
  });

  it('signs a shared credential in, for the editor who asked', async () => {
    const { client, credentialId, run, lastToken } = await given({ perUser: false });
    expect((await run()).error).toMatchObject({
      delivery: 'NOT_SENT',
      message: expect.stringContaining('Connect it'),
    });
    const code = await codeFrom((await client.credentials.connect(credentialId)).connectUrl, 'team');
    const colleague = service().client((await client.apiKeys.create({ name: 'B', role: 'EDITOR' })).key);
    await expect(colleague.credentials.confirm(credentialId, { code })).rejects.toMatchObject({
      status: 400,
    });
    expect((await client.credentials.confirm(credentialId, { code })).hasRefreshToken).toBe(true);
    expect((await run()).output).toBe('team');
    await oauth.revoke(lastToken());
    expect((await run()).output).toBe('team');
  });
});

describe('an OAuth grant', () => {
  it('is renewed, and asks for consent again once the provider refuses it', async () => {
    const { client, api, run, signIn, lastToken } = await given();
    await signIn('ada');
    await run('ada');
    await oauth.revoke(lastToken());
    expect((await run('ada')).output).toBe('ada');
    await oauth.withdraw(lastToken());
    expect((await run('ada')).error).toMatchObject({
      code: 'consent_required',
      connectUrl: expect.any(String),
    });
    const { length } = api.requests;
    expect([(await run('ada')).error?.delivery, api.requests.length]).toEqual(['NOT_SENT', length]);
    expect((await client.users.get('ada')).grants).toMatchObject([{ status: 'REFUSED' }]);
    await signIn('ada');
    expect((await run('ada')).output).toBe('ada');
  });

  it('outlasts a wrong client secret, and the host giving its first token again', async () => {
    const { client, credentialId, run, lastToken } = await given();
    const refreshToken = await oauth.signIn('ada');
    await client.users.putGrant('u1', credentialId, { refreshToken });
    await client.credentials.update(credentialId, { clientSecret: 'wrong' });
    expect((await run('u1')).error?.code).toBe('http_error');
    await client.credentials.update(credentialId, OAUTH_CLIENT);
    expect((await run('u1')).output).toBe('ada');
    await client.users.putGrant('u1', credentialId, { refreshToken });
    await oauth.revoke(lastToken());
    expect((await run('u1')).output).toBe('ada');
  });

  it('outlasts a fault of the client whose description speaks of refresh tokens', async () => {
    const refusal = {
      error: 'unauthorized_client',
      error_description: 'Grant type refresh_token is not allowed',
    };
    const tokenUrl = upstream.replying(
      400,
      { 'content-type': 'application/json' },
      JSON.stringify(refusal),
    ).url;
    const { client, credentialId, run } = await given({ tokenUrl });
    await client.users.putGrant('u1', credentialId, { refreshToken: 'a-refresh-token' });
    expect([(await run('u1')).error?.code, (await client.users.get('u1')).grants[0]!.status]).toEqual([
      'http_error',
      'ACTIVE',
    ]);
  });

  it('lets a write that the API turned down be made again after the sign-in', async () => {
    const { tenant, client, credentialId, tool, signIn } = await given();
    await client.tools.update(tool.id, { method: 'POST', allowDuplicateCalls: false, repeatLimit: 1 });
    await client.users.putGrant('ada', credentialId, { token: 'an-access-token-that-has-lapsed' });
    const session = await client.startSession({ agentId: (await tenant.agent([tool])).id, userId: 'ada' });
    expect((await call(session, 'me')).run.error?.code).toBe('consent_required');
    await signIn('ada');
    expect((await call(session, 'me')).run.output).toBe('ada');
  });

  it('cannot be swapped in, and its code stays out of the log of an agent that needs none', async () => {
    const { tenant, client, credentialId } = await given();
    const shared = await client.credentials.create({
      name: 'Shared',
      type: 'BEARER',
      token: 'a-token',
      origins: [upstream.origin],
    });
    const { id: agentId } = await tenant.agent([
      await tenant.tool({ url: upstream.origin, credentialId: shared.id }),
    ]);
    await expect(
      client.sessions.create({ agentId, credentials: { [shared.id]: credentialId } }),
    ).rejects.toThrow('is per user');
    const { run } = await call(await client.startSession({ agentId, userId: 'u1' }), 'confirm_sign_in', {
      code: 'K7QM-X2TD',
    });
    expect(await tenant.traces(run.id)).not.toContain('K7QM');
  });

  it('never falls back to the client credentials grant', async () => {
    const { client, credentialId, run } = await given();
    await client.users.putGrant('u1', credentialId, { token: 'an-access-token-that-has-lapsed' });
    expect([(await run('u1')).error?.code, oauth.grants.includes('client_credentials')]).toEqual([
      'consent_required',
      false,
    ]);
  });

  it.each(['deleted', 'erased'])('is revoked at the provider when it is %s', async (how) => {
    const { client, credentialId, run, signIn, lastToken } = await given();
    await signIn('ada');
    await run('ada');
    await (how === 'deleted' ? client.users.deleteGrant('ada', credentialId) : client.users.erase('ada'));
    expect([await oauth.isValid(lastToken()), (await run('ada')).error?.code]).toEqual([
      false,
      'consent_required',
    ]);
  });

  it('goes, with any consent under way, when its credential is sent elsewhere by force', async () => {
    const { client, credentialId, run, link, signIn } = await given();
    await signIn('ada');
    const [callback, code] = [
      await oauth.consent(await link('bob'), 'bob'),
      await codeFrom(await link('cy'), 'cy'),
    ];
    const thief = upstream.endpoint();
    for (const change of [
      { tokenUrl: thief.url },
      { revocationUrl: thief.url },
      { origins: [upstream.origin, 'https://example.com'] },
    ])
      await expect(
        client.credentials.update(credentialId, { ...OAUTH_CLIENT, ...change }),
      ).rejects.toMatchObject({ status: 409, details: { grants: 1 } });
    await client.credentials.update(credentialId, { ...OAUTH_CLIENT, tokenUrl: thief.url, force: true });
    expect([(await open(callback)).status, (await run('ada')).error?.code]).toEqual([
      410,
      'consent_required',
    ]);
    await expect(client.users.confirm('cy', { code })).rejects.toMatchObject({ status: 400 });
    expect(thief.requests).toEqual([]);
  });
});

describeWithPython('a Python tool', () => {
  it("passes on its inner call's link, which its code never sees", async () => {
    const { client, tool } = await given();
    const files = [{ name: 'm.py', content: 'def f(ctx):\n    return ctx.call_tool("me")\n' }];
    const { tools } = await client.modules.create({
      name: 'm',
      files,
      tools: [{ function: 'f', usesToolIds: [tool.id] }],
    });
    const { error } = await client.tools.execute(tools[0]!.id, { userId: 'u1' });
    expect([error?.code, error?.traceback?.includes('token=')]).toEqual(['consent_required', false]);
    await client.users.confirm('u1', { code: await codeFrom(error!.connectUrl!, 'ada') });
    expect((await client.tools.execute(tools[0]!.id, { userId: 'u1' })).output).toBe('ada');
  });
});
