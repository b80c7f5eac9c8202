import { describe, expect, it } from '@jest/globals';
import type { Schemas, Toolyard } from '../sdk/src/index.js';
import { describeWithPython } from './sandbox/python.js';
import { ONCE, refundAt } from './support/refunds.js';
import { useService } from './support/service.js';
import { call, number, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();

/** A waiting run whose request draws on its tool, credential, agent, connection and session. */
async function given(fields: Partial<Schemas['CreateTool']> = {}) {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const shop = upstream.endpoint();
  const [shared, own, spare] = await Promise.all(
    ['shared', 'own', 'spare'].map((name) =>
      client.credentials.create({
        name,
        type: 'BEARER',
        token: `token-of-${name}`,
        origins: [upstream.origin],
      }),
    ),
  );
  const base = refundAt(shop.url);
  const tool = await tenant.tool({
    ...base,
    url: `${shop.url}/{REGION}/{customer}/{reason}`,
    headers: [
      { key: 'X-Desk', value: '{DESK}' },
      { key: 'X-Api-Key', value: '{SHOP_KEY}' },
    ],
    arguments: [...base.arguments, text('customer'), text('reason')],
    environment: [{ name: 'REGION' }, { name: 'DESK' }, { name: 'SHOP_KEY', value: 'key-of-the-shop' }],
    credentialId: shared!.id,
    approval: {},
    once: ONCE,
    ...fields,
  });
  const parameters = { customer: { variable: 'customer' }, reason: { value: 'late' } };
  const agent = await tenant.agent([{ toolId: tool.id, parameters }], {
    environment: [{ name: 'REGION', value: 'eu' }],
  });
  const session = await client.startSession({
    agentId: agent.id,
    variables: { customer: 'ada' },
    environment: { DESK: 'one' },
    credentials: { [shared!.id]: own!.id },
  });
  const { run } = await call(session, 'refund', { orderId: 7 });
  const shown = await client.logs.get(run.id);
  expect(shown.status).toBe('AWAITING_APPROVAL');
  const ids = {
    tool: tool.id,
    agent: agent.id,
    session: session.id,
    connection: shown.connectionId!,
    shared: shared!.id,
    own: own!.id,
    spare: spare!.id,
  };
  return { client, shop, shown, ids, parameters, base };
}

type Edit = (client: Toolyard, given: Awaited<ReturnType<typeof given>>) => Promise<unknown>;

describe('an approved run', () => {
  it.each<[string, Edit]>([
    ['nothing', async () => undefined],
    [
      "the tool's name, texts and limits",
      (c, { ids }) => c.tools.update(ids.tool, { name: 'Pay back', description: 'x', timeoutMs: 5000 }),
    ],
    ['the rule', (c, { ids }) => c.tools.update(ids.tool, { approval: null })],
    [
      "the session's values and credential",
      (c, { ids }) =>
        c.sessions.update(ids.session, {
          variables: { customer: 'bob' },
          environment: { DESK: 'two' },
          credentials: { [ids.shared]: ids.spare },
        }),
    ],
    ['the end of the session', (c, { ids }) => c.session(ids.session).end()],
  ])('is sent as it was shown after a change to %s', async (_, edit) => {
    const all = await given();
    await edit(all.client, all);
    expect((await all.client.logs.approve(all.shown.id)).status).toBe('SUCCESS');
    expect(all.shop.requests).toMatchObject([
      {
        path: '/eu/ada/late',
        body: all.shown.request!.body,
        headers: { 'x-desk': 'one', authorization: 'Bearer token-of-own' },
      },
    ]);
  });

  it("is signed with its credential's current secret", async () => {
    const { client, shop, shown, ids } = await given();
    await client.credentials.update(ids.own, { token: 'rotated-token' });
    await client.logs.approve(shown.id);
    expect(shop.requests[0]!.headers.authorization).toBe('Bearer rotated-token');
  });

  it.each<[string, string, Edit]>([
    ['tool_changed', 'URL', (c, { ids, shop }) => c.tools.update(ids.tool, { url: `${shop.url}/other` })],
    ['tool_changed', 'method', (c, { ids }) => c.tools.update(ids.tool, { method: 'PUT' })],
    [
      'tool_changed',
      'body',
      (c, { ids }) => c.tools.update(ids.tool, { body: '{"order": {orderId}, "amount": 9}' }),
    ],
    [
      'tool_changed',
      'default',
      (c, { ids, base }) =>
        c.tools.update(ids.tool, {
          arguments: [
            base.arguments[0]!,
            number('amount', { defaultValue: '9' }),
            text('customer'),
            text('reason'),
          ],
        }),
    ],
    [
      'tool_changed',
      'arguments',
      (c, { ids, base }) =>
        c.tools.update(ids.tool, {
          arguments: [...base.arguments, text('customer'), text('reason'), text('new')],
        }),
    ],
    [
      'tool_changed',
      'masked variable',
      (c, { ids }) =>
        c.tools.update(ids.tool, {
          environment: [
            { name: 'REGION' },
            { name: 'DESK' },
            { name: 'SHOP_KEY', value: 'key-of-another-shop' },
          ],
        }),
    ],
    ['tool_changed', 'credential', (c, { ids }) => c.tools.update(ids.tool, { credentialId: ids.spare })],
    ['tool_changed', 'deleted credential', (c, { ids }) => c.credentials.delete(ids.own)],
    [
      'tool_changed',
      "agent's variable",
      (c, { ids }) => c.agents.update(ids.agent, { environment: [{ name: 'REGION', value: 'us' }] }),
    ],
    [
      'tool_changed',
      'parameter',
      (c, { ids, parameters }) =>
        c.connections.update(ids.connection, { parameters: { ...parameters, reason: { value: 'broken' } } }),
    ],
    ['tool_unavailable', 'pause', (c, { ids }) => c.tools.update(ids.tool, { status: 'PAUSED' })],
    ['tool_unavailable', 'disconnection', (c, { ids }) => c.connections.delete(ids.connection)],
    ['tool_unavailable', 'deleted tool', (c, { ids }) => c.tools.delete(ids.tool, { force: true })],
    ['tool_unavailable', 'deleted agent', (c, { ids }) => c.agents.delete(ids.agent)],
  ])('ends with %s after a new %s, and keeps what was shown', async (code, _, edit) => {
    const all = await given();
    await edit(all.client, all);
    expect(await all.client.logs.approve(all.shown.id)).toMatchObject({
      status: 'ERROR',
      error: { code, delivery: 'NOT_SENT' },
      input: all.shown.input,
      request: all.shown.request,
      decision: { approved: true },
      holdsKey: false,
    });
    expect(all.shop.requests).toEqual([]);
  });

  it('sends a multipart body byte for byte as it was shown', async () => {
    const { client, shop, shown } = await given({
      headers: [{ key: 'Content-Type', value: 'multipart/form-data' }],
      body: null,
      form: [{ key: 'note', value: '{orderId}\r\n--toolyard-part-00000000--' }],
    });
    await client.logs.approve(shown.id);
    const { body, headers } = shop.requests[0]!;
    expect(body).toBe(shown.request!.body);
    const form = await new Response(body, {
      headers: { 'content-type': headers['content-type']! },
    }).formData();
    expect(form.get('note')).toBe('7\r\n--toolyard-part-00000000--');
  });

  it('takes the key that its tool has by then', async () => {
    const { client, shop, shown, ids } = await given({ once: null });
    await client.tools.update(ids.tool, { once: ONCE });
    const values = { orderId: 7, customer: 'ada', reason: 'late' };
    const { runId } = await client.tools.test(ids.tool, {
      values,
      environment: { REGION: 'eu', DESK: 'one' },
    });
    expect(await client.logs.approve(shown.id)).toMatchObject({
      error: { code: 'duplicate_call', runId },
      decision: { approved: true },
    });
    expect(shop.requests).toHaveLength(1);
  });
});

describeWithPython('an approved Python run', () => {
  const code = (factor: number) =>
    `import rates\ndef pay(amount: int, system_parameters):\n    return [amount * ${factor} * rates.RATE, system_parameters["variables"]]\n`;

  it("runs the code that waited with its session's values of then, or nothing", async () => {
    const tenant = await service().newTenant();
    const { client } = tenant;
    const rates = await client.modules.create({
      name: 'rates',
      files: [{ name: 'rates.py', content: 'RATE = 1' }],
    });
    const { id, tools } = await client.modules.create({
      name: 'pay',
      files: [{ name: 'pay.py', content: code(1) }],
      dependencyIds: [rates.id],
      tools: [{ function: 'pay', approval: { when: 'amount > `0`' }, once: { key: 'pay:{amount}' } }],
    });
    const session = await client.startSession({
      agentId: (await tenant.agent(tools)).id,
      variables: { who: 'ada' },
    });
    const approveAfter = async (amount: number, edit: () => Promise<unknown>) => {
      const { run } = await call(session, 'pay', { amount });
      await edit();
      const { errorCode, output } = await client.logs.approve(run.id);
      return errorCode ?? output;
    };
    expect(
      await approveAfter(1, () => client.sessions.update(session.id, { variables: { who: 'bob' } })),
    ).toEqual([1, { who: 'ada' }]);
    expect(
      await approveAfter(2, () =>
        client.modules.update(id, { files: [{ name: 'pay.py', content: code(10) }] }),
      ),
    ).toBe('tool_changed');
    expect(
      await approveAfter(2, () =>
        client.modules.update(rates.id, { files: [{ name: 'rates.py', content: 'RATE = 3' }] }),
      ),
    ).toBe('tool_changed');
    expect(await approveAfter(2, async () => undefined)).toEqual([60, { who: 'bob' }]);
  });

  it("shows the function's defaults, which its condition and its key read too", async () => {
    const { client } = await service().newTenant();
    const content =
      'def pay(order: str, amount: int = 300, note: str = None, odd: int = "x"):\n    return [amount, note, odd]\n';
    const { tools } = await client.modules.create({
      name: 'pay',
      files: [{ name: 'pay.py', content }],
      tools: [{ function: 'pay', approval: { when: 'amount > `500`' }, once: { key: '{order}:{amount}' } }],
    });
    const pay = (values: object) => client.tools.execute(tools[0]!.id, { arguments: values });
    expect([
      (await pay({ order: 'a' })).status,
      (await pay({ order: 'a', amount: 300 })).error?.code,
    ]).toEqual(['SUCCESS', 'duplicate_call']);
    await client.tools.update(tools[0]!.id, { approval: {}, once: null });
    const { id } = await pay({ order: 'b' });
    await client.tools.update(tools[0]!.id, { approval: null });
    const { input, output } = await client.logs.approve(id);
    expect([input, output]).toEqual([{ order: 'b', amount: 300 }, [300, null, 'x']]);
  });
});
