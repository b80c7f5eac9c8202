import { describe, expect, it } from '@jest/globals';
import type { Schemas, Toolyard } from '@toolyard/sdk';
import { describeWithPython } from './sandbox/python.js';
import { useService } from './support/service.js';
import { call, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const WITHHELD = '__SECRET_WITHHELD__';

type Query = Parameters<Toolyard['changes']['list']>[0];

async function setUp() {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const all = (query?: Query) => client.changes.list(query).all();
  const latest = async (query?: Query) => client.changes.get((await all(query))[0]!.id);
  const undo = async (query?: Query, options?: Schemas['Revert']) =>
    client.changes.revert((await latest(query)).id, options);
  const everything = async () =>
    JSON.stringify(await Promise.all((await all()).map(({ id }) => client.changes.get(id))));
  return { tenant, client, all, latest, undo, everything, ...upstream.endpoint() };
}

describe('the history', () => {
  it('says who changed what, and adds nothing for a write that changes nothing or fails', async () => {
    const { tenant, client, all, latest, url } = await setUp();
    const { id: apiKeyId, key } = await client.apiKeys.create({ name: 'Deploy', role: 'EDITOR' });
    const tool = await tenant.tool({ name: 'Fetch contact', url });
    await service()
      .client(key)
      .tools.update(tool.id, { url: `${url}/v2`, timeoutMs: 5 });
    await client.tools.update(tool.id, { timeoutMs: 5 });
    await expect(client.tools.update(tool.id, { url: 'nowhere' })).rejects.toMatchObject({ status: 400 });

    expect(await latest()).toMatchObject({
      ...{ by: 'Deploy', apiKeyId, action: 'UPDATED', resourceType: 'TOOL', resourceId: tool.id },
      ...{ name: 'Fetch contact', callName: 'fetch_contact', revision: 2, fields: ['url', 'timeoutMs'] },
      before: { url, timeoutMs: 30_000, description: '' },
      after: { url: `${url}/v2`, timeoutMs: 5 },
      diff: [
        { path: 'url', before: url, after: `${url}/v2` },
        { path: 'timeoutMs', before: 30_000, after: 5 },
      ],
    });
    const actions = async (query: Query) =>
      (await all({ limit: 1, ...query })).map((change) => `${change.action} ${change.resourceType}`);
    expect(await actions({})).toEqual(['UPDATED TOOL', 'CREATED TOOL', 'CREATED KEY', 'CREATED KEY']);
    expect(await actions({ apiKeyId })).toEqual(['UPDATED TOOL']);
    expect(await actions({ resourceType: 'TOOL', resourceId: `${tool.id}`, to: '2020-01-01' })).toEqual([]);
    expect(await actions({ resourceType: 'KEY', from: '2020-01-01' })).toHaveLength(2);
  });

  it('shows a reader no more than the resource would', async () => {
    const { tenant, client, all, latest, url } = await setUp();
    await client.webhooks.create({ url, events: ['run.failed'] });
    await tenant.tool({ url });
    await service().client().accounts.update(tenant.id, { name: 'Renamed' });
    const seenBy = async (role: 'VIEWER' | 'EDITOR' | 'ADMIN') => {
      const reader = service().client((await client.apiKeys.create({ name: role, role })).key);
      return {
        reader,
        types: [
          ...new Set((await reader.changes.list().all()).map(({ resourceType }) => resourceType)),
        ].sort(),
      };
    };
    const [viewer, editor, admin] = [await seenBy('VIEWER'), await seenBy('EDITOR'), await seenBy('ADMIN')];
    expect([viewer.types, editor.types, admin.types]).toEqual([
      ['TOOL'],
      ['TOOL', 'WEBHOOK'],
      ['KEY', 'TOOL', 'WEBHOOK'],
    ]);

    const [hook, key] = [await latest({ resourceType: 'WEBHOOK' }), await latest({ resourceType: 'KEY' })];
    await expect(viewer.reader.changes.get(hook.id)).rejects.toMatchObject({ status: 403 });
    await expect(editor.reader.changes.revert(key.id)).rejects.toMatchObject({ status: 403 });
    // The operator who made the account is not named in it.
    expect((await all()).at(-1)).toMatchObject({ resourceType: 'KEY', by: 'Toolyard', apiKeyId: null });
  });

  it("keeps accounts' changes for operators, whose revert holds from the next call", async () => {
    const { tenant, client, url } = await setUp();
    const operator = service().client();
    const tool = await tenant.tool({ url });
    await operator.accounts.update(tenant.id, { egressAllow: [] });
    expect((await client.tools.execute(tool.id)).error?.code).toBe('egress_blocked');

    const [closed, created] = await operator.changes
      .list({ resourceType: 'ACCOUNT', resourceId: `${tenant.id}` })
      .all();
    await operator.changes.revert(closed!.id);
    expect((await client.tools.execute(tool.id)).status).toBe('SUCCESS');
    await expect(operator.changes.revert(created!.id)).rejects.toMatchObject({ status: 409 });
  });

  it('says that a secret was set, and blanks a value that becomes secret in earlier changes', async () => {
    const { tenant, client, latest, everything, url } = await setUp();
    const credential = await client.credentials.create({
      name: 'c',
      type: 'BEARER',
      token: 'canary-one',
      origins: [upstream.origin],
    });
    await client.credentials.update(credential.id, { token: 'canary-two' });
    expect(await latest()).toMatchObject({
      fields: ['token'],
      diff: [],
      secretsSet: ['token'],
      after: { token: WITHHELD },
    });

    const tool = await tenant.tool({
      url: `${url}?a={shop}&b={pin}`,
      headers: [{ key: 'X-Note', value: 'canary-typed' }],
      arguments: [text('pin')],
      environment: [{ name: 'OLD', value: 'canary-renamed' }, { name: 'shop' }],
    });
    const agent = await tenant.agent([{ toolId: tool.id, parameters: { pin: { value: 'canary-bound' } } }], {
      environment: [{ name: 'shop', value: 'canary-first' }],
    });
    await client.agents.update(agent.id, { environment: [{ name: 'shop', value: 'canary-second' }] });
    await client.tools.update(tool.id, {
      environment: [{ name: 'NEW', previousName: 'OLD' }, { name: 'shop' }],
    });
    expect((await everything()).match(/canary-\w+/g)).toEqual(
      expect.arrayContaining(
        ['typed', 'renamed', 'bound', 'first', 'second'].map((each) => `canary-${each}`),
      ),
    );

    await client.tools.update(tool.id, {
      url: `${url}?password={shop}&b={pin}`,
      headers: [{ key: 'X-Api-Key', value: 'canary-typed' }],
      arguments: [text('pin', { secret: true })],
      environment: [{ name: 'NEW', secret: true }, { name: 'shop' }],
    });
    expect(await everything()).not.toContain('canary');
  });

  it('blanks a value that an import bound, but never where a tool once pointed', async () => {
    const { client, everything } = await setUp();
    const paths = { '/a': { get: { parameters: [{ name: 'shop', in: 'query' }] } }, '/b': { get: {} } };
    const document = JSON.stringify({ openapi: '3.0.3', info: { title: 'T' }, paths });
    const { tools } = await client.tools.import({
      document,
      baseUrl: 'https://once.example.com',
      bind: { shop: { value: 'canary-shop' } },
    });
    await client.tools.update(tools[0]!.id!, {
      url: 'https://now.example.com/a',
      queryParams: [{ key: 'shop', value: '{SHOP}' }],
      environment: [
        { name: 'SHOP', value: 'canary-shop', secret: true },
        { name: 'COVER', value: 'https://once.example.com/a', secret: true },
      ],
    });
    expect((await everything()) + JSON.stringify(await client.config.get())).not.toContain('canary');
    expect(await everything()).toContain('"before":"https://once.example.com/a"');
  });

  it('leads from a run to its tool as it was then, after the tool has gone', async () => {
    const { tenant, client, url } = await setUp();
    const tool = await tenant.tool({ url: `${url}/v1` });
    await client.tools.update(tool.id, { url: `${url}/v2` });
    const run = await client.tools.execute(tool.id);
    await client.tools.update(tool.id, { url: `${url}/v3` });
    await client.tools.delete(tool.id);
    const { toolChangeId } = await client.logs.get(run.id);
    expect((await client.changes.get(toolChangeId!)).after).toMatchObject({ url: `${url}/v2` });
  });
});

describe('a revert', () => {
  it('puts back only the fields that the change touched, unless they have changed again', async () => {
    const { tenant, client, all, latest, url } = await setUp();
    const { id } = await tenant.tool({ url, description: 'First' });
    await client.tools.update(id, { description: 'Second', retries: 2 });
    const change = await latest();
    await client.tools.update(id, { timeoutMs: 5 });

    const count = (await all()).length;
    expect((await client.changes.revert(change.id, { dryRun: true })).changes).toMatchObject([
      { id: null, fields: ['description', 'retries'] },
    ]);
    expect([(await all()).length, (await client.tools.get(id)).retries]).toEqual([count, 2]);

    const { changes } = await client.changes.revert(change.id);
    expect(await client.tools.get(id)).toMatchObject({
      description: 'First',
      retries: 0,
      timeoutMs: 5,
      revision: 4,
    });
    expect(changes).toMatchObject([{ id: (await latest()).id, action: 'UPDATED' }]);
    await expect(client.changes.revert(change.id)).rejects.toMatchObject({
      status: 409,
      message: expect.stringMatching(/(retries, description|description, retries) have changed again since/),
    });
  });

  it('happens once when two people ask at the same moment', async () => {
    const { tenant, client, latest, url } = await setUp();
    await client.tools.delete((await tenant.tool({ url })).id);
    const { id } = await latest();
    const outcomes = await Promise.allSettled([1, 2, 3].map(() => client.changes.revert(id)));
    expect(outcomes.map((each) => (each.status === 'fulfilled' ? 200 : each.reason.status)).sort()).toEqual([
      200, 409, 409,
    ]);
  });

  it("keeps today's secrets, under a variable's old name too", async () => {
    const { tenant, client, latest, url, requests } = await setUp();
    const fields = (name: string, token: string) => ({
      url: `${url}/${name}?api_key=${token}`,
      headers: [{ key: 'X-Api-Key', value: `{${name}}` }],
    });
    const { id } = await tenant.tool({
      ...fields('OLD_KEY', 'typed-1'),
      environment: [{ name: 'OLD_KEY', value: 'stored-1' }],
    });
    await client.tools.update(id, {
      ...fields('NEW_KEY', 'typed-1'),
      environment: [{ name: 'NEW_KEY', previousName: 'OLD_KEY' }],
    });
    const rename = await latest();
    await client.tools.update(id, {
      ...fields('NEW_KEY', 'typed-2'),
      environment: [{ name: 'NEW_KEY', value: 'stored-2' }],
    });
    expect(await client.changes.revert((await latest()).id)).toMatchObject({
      changes: [],
      warnings: [expect.stringContaining('never puts an old secret back')],
    });

    expect((await client.changes.revert(rename.id)).missingSecrets).toEqual([]);
    await client.tools.execute(id);
    expect(requests).toMatchObject([
      { path: '/OLD_KEY?api_key=typed-2', headers: { 'x-api-key': 'stored-2' } },
    ]);
  });

  it('never moves a secret into a template, where editors would read it, unless it came from there', async () => {
    const { tenant, client, latest, url } = await setUp();
    const revertMove = async (rotated?: string) => {
      const { id } = await tenant.tool({ url, headers: [{ key: 'X-Api-Key', value: 'typed-token' }] });
      await client.tools.update(id, {
        headers: [{ key: 'X-Api-Key', value: '{KEY}' }],
        environment: [{ name: 'KEY', value: 'typed-token' }],
      });
      const move = await latest();
      await client.tools.update(id, { environment: [{ name: 'KEY', value: rotated }] });
      await client.changes.revert(move.id);
      return (await client.tools.get(id)).headers[0]!.value;
    };
    expect([await revertMove(), await revertMove('canary-rotated')]).toEqual(['typed-token', WITHHELD]);
  });

  it('takes back the rest of a batch of which one piece was reverted', async () => {
    const { client, all, url } = await setUp();
    await client.config.apply({ config: { tools: ['a', 'b'].map((callName) => ({ callName, url })) } });
    const [second] = await all();
    expect((await client.changes.revert(second!.id)).warnings).toEqual([
      expect.stringContaining('With batch'),
    ]);
    expect((await client.changes.revert(second!.id, { batch: true })).changes).toMatchObject([
      { name: 'a', action: 'DELETED' },
    ]);
    await expect(client.changes.revert(second!.id, { batch: true })).rejects.toMatchObject({ status: 409 });
  });

  it('clears the secret of a credential that it would send somewhere new, and says so', async () => {
    const { tenant, client, undo, url, requests } = await setUp();
    const { id } = await client.credentials.create({
      name: 'Shop',
      type: 'BEARER',
      token: 'old',
      origins: [upstream.origin],
    });
    const tool = await tenant.tool({ url, credentialId: id });
    await client.credentials.update(id, {
      origins: ['https://shop.example.com'],
      token: 'for-the-real-shop',
    });
    expect(await undo()).toMatchObject({
      changes: [{ secretsCleared: ['token'] }],
      missingSecrets: [{ resourceType: 'CREDENTIAL', name: 'Shop', field: 'token' }],
      warnings: expect.arrayContaining([expect.stringContaining('somewhere new')]),
    });
    expect(await client.credentials.get(id)).toMatchObject({ hasValue: false });
    expect((await client.tools.execute(tool.id)).error).toMatchObject({
      code: 'missing_environment',
      message: expect.stringContaining('"Shop" has no secret yet'),
    });
    expect(requests).toEqual([]);
  });

  it('brings a deleted tool back under its id, and with batch its connections and its place in skills', async () => {
    const { tenant, client, undo, url } = await setUp();
    const tool = await tenant.tool({ url });
    const skill = await client.skills.create({ name: 's', tools: [{ toolId: tool.id }] });
    const session = await client.startSession({ agentId: (await tenant.agent([tool])).id });
    const { run } = await call(session, tool.callName);
    await client.tools.delete(tool.id, { force: true });

    const rival = await tenant.tool({ url, callName: tool.callName });
    const deletion = (await client.changes.list({ resourceType: 'TOOL', resourceId: `${tool.id}` }))
      .results[0]!;
    await expect(client.changes.revert(deletion.id, { batch: true })).rejects.toMatchObject({
      status: 409,
      message: expect.stringContaining('belongs to another tool'),
    });
    await undo({ resourceType: 'TOOL', resourceId: `${rival.id}` });

    await client.changes.revert(deletion.id, { batch: true });
    expect(await client.tools.get(tool.id)).toMatchObject({
      revision: 2,
      createdAt: tool.createdAt,
      usage: { runs: 1 },
    });
    expect((await client.skills.get(skill.id)).tools).toMatchObject([{ toolId: tool.id }]);
    expect((await call(session, tool.callName)).run.status).toBe('SUCCESS');
    expect((await client.logs.list({ toolId: tool.id }).all()).map(({ id }) => id)).toContain(run.id);
  });

  it('passes the checks of any edit', async () => {
    const { tenant, client, latest, url } = await setUp();
    const tool = await tenant.tool({ url });
    const creation = await latest();
    await client.tools.update(tool.id, { url: `${url}/{order}`, arguments: [text('order')] });
    const edit = await latest();
    const agent = await tenant.agent([{ toolId: tool.id, parameters: { order: { value: '1' } } }]);
    const refusal = (id: number) =>
      client.changes.revert(id).catch(({ status, message }) => `${status} ${message}`);

    expect(await refusal(edit.id)).toMatch(/^409 .*"order" is not an argument/);
    expect(await refusal(creation.id)).toMatch(/^409 .*changed again since/);
    expect(await refusal((await latest({ resourceType: 'AGENT' })).id)).toMatch(/^409 .*has connections/);
    await client.startSession({ agentId: agent.id });
    expect(await refusal((await latest({ resourceType: 'AGENT' })).id)).toMatch(/^409 .*has sessions/);
    expect((await client.tools.get(tool.id)).revision).toBe(2);
  });

  it('brings back an agent and a webhook, but never a key', async () => {
    const { tenant, client, latest, undo, url } = await setUp();
    const agent = await tenant.agent([await tenant.tool({ url })]);
    const { key } = await client.apiKeys.create({ name: 'Host', role: 'RUNNER', agentId: agent.id });
    await client.agents.delete(agent.id);
    await expect(client.changes.revert((await latest({ resourceType: 'KEY' })).id)).rejects.toMatchObject({
      details: { reason: 'irreversible' },
    });
    expect(await undo({ resourceType: 'AGENT' }, { batch: true })).toMatchObject({
      changes: [{ resourceId: agent.id }, { resourceType: 'CONNECTION' }],
      warnings: [expect.stringContaining('never brought back')],
    });
    await expect(service().client(key).me.get()).rejects.toMatchObject({ status: 401 });

    const webhook = await client.webhooks.create({ url, events: ['run.failed'] });
    await client.webhooks.delete(webhook.id);
    const { webhookSecrets } = await undo();
    expect(webhookSecrets).toEqual([{ webhookId: webhook.id, secret: expect.stringMatching(/^whsec_/) }]);
    expect(webhookSecrets[0]!.secret).not.toBe(webhook.secret);
  });

  it("of a state's rename takes its sessions along", async () => {
    const { tenant, client, undo } = await setUp();
    const workflow = {
      initialState: 'a',
      states: ['a', 'b'],
      transitions: [{ name: 'go', from: 'a', to: 'b' }],
    };
    const agent = await tenant.agent(
      [
        { builtIn: 'change_state' },
        { builtIn: 'current_time', trigger: { type: 'IN_STATE', states: ['b'] } },
      ],
      { workflow },
    );
    const session = await client.startSession({ agentId: agent.id });
    await call(session, 'change_state', { transition: 'go' });
    await client.agents.update(agent.id, { renamedStates: { b: 'c' } });

    await expect(undo({ resourceType: 'AGENT' })).rejects.toMatchObject({
      message: expect.stringContaining('batch'),
    });
    await undo({}, { batch: true });
    expect((await client.sessions.get(session.id)).state).toBe('b');
  });

  describeWithPython('of code', () => {
    it("runs the old code again, with the old function's arguments", async () => {
      const { client, undo } = await setUp();
      const files = (code: string) => [{ name: 'm.py', content: code }];
      const module = await client.modules.create({
        name: 'm',
        files: files('def f(a: int):\n    return a + 1\n'),
        tools: [{ function: 'f' }],
      });
      await client.modules.update(module.id, { files: files('def f(b: int):\n    return b * 10\n') });
      await undo({ resourceType: 'MODULE' });
      expect((await client.tools.execute(module.tools[0]!.id, { arguments: { a: 1 } })).output).toBe(2);
    });
  });
});
