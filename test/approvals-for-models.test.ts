import { describe, expect, it } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { chatFixture, FIND } from './support/chat-fixture.js';
import { refundFixture, ticketIn } from './support/refunds.js';
import { historyIn, PROVIDERS } from './support/scripted-model.js';
import { useService } from './support/service.js';
import { call, toolNames } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const given = refundFixture(service, upstream);
const approval = {};

describe('a model whose call waits', () => {
  it('is told so, gets the same run for the same call, and learns the outcome with its ticket', async () => {
    const { tenant, client, tool, agent, session, ask } = await given({ approval }, () => ({
      refunded: true,
    }));
    const [first, ...repeats] = await Promise.all([ask(), ask(), ask({ amount: '500.0', orderId: 1 })]);
    expect(first.text).toMatch(/waiting for a person's approval.*Do not repeat it/);
    expect(repeats).toEqual([first, first]);
    const later = await client.startSession({ agentId: agent.id });
    const second = await ask({ orderId: 1 }, later);
    expect(second.run.id).not.toBe(first.run.id);

    const check = async ({ text }: { text: string }, from = later) =>
      (await call(from, 'check_run', { ticket: ticketIn(text) })).run;
    expect((await check(first)).output).toMatchObject({ status: 'AWAITING_APPROVAL' });
    await client.logs.approve(first.run.id);
    await client.logs.reject(second.run.id, { note: 'Done already' });
    const checked = await check(first, session);
    expect(checked.output).toMatchObject({ status: 'SUCCESS', output: { refunded: true } });
    expect((await check(second)).output).toMatchObject({
      errorCode: 'rejected',
      message: expect.stringContaining('Done already'),
    });
    expect(await tenant.traces(checked.id)).not.toContain(ticketIn(first.text));

    const stranger = await client.startSession({ agentId: (await tenant.agent([tool])).id });
    expect((await check(first, stranger)).error?.code).toBe('invalid_arguments');
    expect((await call(session, 'check_run', { ticket: `${first.run.id}\0` })).run.error?.code).toBe(
      'invalid_arguments',
    );
    expect((await ask()).run.id).not.toBe(first.run.id);
    await client.tools.update(tool.id, { approval: null });
    expect((await check(first)).output).toEqual(checked.output);
  });

  it('has check_run only where a call may wait', async () => {
    const { client, tool, agent, session } = await given();
    const enabledFor = async () =>
      (await client.builtIns.list().all()).find(({ name }) => name === 'check_run')!.enabledFor;
    expect([await toolNames(session), await enabledFor()]).toEqual([['refund'], []]);
    const { id } = (await client.connections.list()).results[0]!;
    for (const [onTool, onConnection] of [
      [approval, null],
      [null, approval],
    ]) {
      await client.tools.update(tool.id, { approval: onTool });
      await client.connections.update(id, { approval: onConnection });
      expect([await toolNames(session), await enabledFor()]).toMatchObject([
        ['refund', 'check_run'],
        [{ id: agent.id }],
      ]);
    }
    const parameters = Object.fromEntries(tool.arguments.map(({ name }) => [name, { variable: name }]));
    await client.connections.update(id, { trigger: { type: 'ON_EVENT', event: 'SESSION_END' }, parameters });
    expect([await toolNames(session), await enabledFor()]).toEqual([[], []]);
  });

  it("is not told of an error, in any provider's shape", async () => {
    const { session } = await given({ approval });
    const [name, input] = ['refund', { orderId: 1 }];
    expect(
      (await session.as('anthropic').run([{ id: 'c', name, input }])).messages[0]!.content[0]!.is_error,
    ).toBe(false);
    expect(
      (await session.as('gemini').run([{ name, args: input }])).messages[0]!.parts[0]!.functionResponse
        .response,
    ).toHaveProperty('output');
  });

  it('over stateless MCP gets one waiting run for each key, however often it reconnects', async () => {
    const { client, shop, agent } = await given({ approval });
    const use = async (key: string, name: string, values: Record<string, unknown>) => {
      const mcp = new Client(
        { name: 'test', version: '1' },
        { versionNegotiation: { mode: { pin: '2026-07-28' } } },
      );
      const url = new URL(`${service().url}/public/v1/agents/${agent.id}/mcp`);
      await mcp.connect(
        new StreamableHTTPClientTransport(url, {
          requestInit: { headers: { Authorization: `Bearer ${key}` } },
        }),
      );
      const { isError, content } = await mcp.callTool({ name, arguments: values }).finally(() => mcp.close());
      expect(isError).toBe(false);
      return (content[0] as { text: string }).text;
    };
    const [one, two] = await Promise.all(
      [1, 2].map(() => client.apiKeys.create({ name: 'k', role: 'CLIENT', agentId: agent.id })),
    );
    const tickets = [];
    for (const { key } of [one!, one!, two!])
      tickets.push(ticketIn(await use(key, 'refund', { orderId: 1 })));
    expect([tickets[1] === tickets[0], tickets[2] === tickets[0]]).toEqual([true, false]);
    const { results } = await client.logs.list({ status: 'AWAITING_APPROVAL' });
    await client.logs.approve(results[1]!.id);
    expect(await use(one!.key, 'check_run', { ticket: tickets[0] })).toContain('"SUCCESS"');
    expect([results.length, shop.requests.length]).toEqual([2, 1]);
  });

  it.each(PROVIDERS)('in a chat through %s learns the outcome in its next turn', async (provider) => {
    const lines = [FIND, 'It waits.', 'Still.', 'Done.'];
    const { client, session, model, shop } = await chatFixture(service, upstream)(provider, lines);
    await client.tools.update((await client.tools.list()).results[0]!.id, { approval });
    const { runs } = await session.chat('Find it');
    await session.chat('And?');
    await client.logs.approve(runs[0]!.id);
    await session.chat('And now?');
    const resultIn = (index: number) =>
      historyIn(provider, model.requests[index]!).filter((line) => line.startsWith('result'));
    expect([resultIn(2), resultIn(3)]).toEqual([
      [expect.stringContaining('is waiting')],
      [expect.stringMatching(/has ended since[^]*in the van/)],
    ]);
    expect(model.requests[3]!.body).not.toContain('toolyard');
    expect(shop.requests).toMatchObject([{ body: '[9007199254740993]' }]);
  });
});

describe('a run that an event sets off', () => {
  it('waits without holding up those after it, and is sent after its session has ended', async () => {
    const { tenant, client, shop, tool } = await given();
    const trigger = { type: 'ON_EVENT', event: 'SESSION_END' } as const;
    const { id: agentId } = await tenant.agent([
      { toolId: tool.id, trigger, parameters: { orderId: { variable: 'order' } }, approval },
      { builtIn: 'current_time', trigger },
    ]);
    const session = await client.startSession({ agentId, variables: { order: 9 } });
    expect(await toolNames(session)).toEqual([]);
    const { runs } = await session.end();
    expect(runs.map(({ status }) => status)).toEqual(['AWAITING_APPROVAL', 'SUCCESS']);
    expect(await client.logs.approve(runs[0]!.id)).toMatchObject({
      status: 'SUCCESS',
      trigger: 'SESSION_END',
    });
    expect(shop.requests).toMatchObject([{ body: '{"order": 9, "amount": 500}' }]);
  });

  it('is made when the change of state that waited is approved', async () => {
    const { tenant, client, shop, tool } = await given();
    const workflow = {
      initialState: 'a',
      states: ['a', 'b'],
      transitions: [{ name: 'go', from: 'a', to: 'b' }],
    };
    const { id: agentId } = await tenant.agent(
      [
        { builtIn: 'change_state', approval },
        {
          toolId: tool.id,
          trigger: { type: 'ON_TRANSITION', transition: 'go' },
          parameters: { orderId: { value: 1 } },
        },
      ],
      { workflow },
    );
    const [session, moved] = [await client.startSession({ agentId }), await client.startSession({ agentId })];
    const [{ run }, { run: late }] = [
      await call(session, 'change_state', { transition: 'go' }),
      await call(moved, 'change_state', { transition: 'go' }),
    ];
    expect((await client.sessions.get(session.id)).state).toBe('a');
    expect((await client.logs.approve(run.id)).output).toEqual({ state: 'b' });
    expect(shop.requests).toHaveLength(1);
    await moved.transition('go');
    expect((await client.logs.approve(late.id)).errorCode).toBe('tool_unavailable');
    expect(shop.requests).toHaveLength(2);
  });
});
