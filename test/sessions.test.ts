import { describe, expect, it } from '@jest/globals';
import type { Schemas } from '../sdk/src/index.js';
import { useService } from './support/service.js';
import { call, number, text, toolNames } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const workflow = { initialState: 'a', states: ['a', 'b'], transitions: [{ name: 'go', from: 'a', to: 'b' }] };
const names = (runs: Schemas['Run'][]) => runs.map(({ toolName, trigger }) => `${toolName} ${trigger}`);

/** A session of an agent that has one tool, `act`. */
async function withTool(
  fields: Partial<Schemas['CreateTool']>,
  connection: Partial<Schemas['CreateConnection']> = {},
) {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint();
  const tool = await tenant.tool({ name: 'act', method: 'POST', ...fields, url: url + (fields.url ?? '') });
  const { id: agentId } = await tenant.agent([{ toolId: tool.id, ...connection }], { workflow });
  return {
    tenant,
    client: tenant.client,
    tool,
    agentId,
    requests,
    session: await tenant.client.startSession({ agentId }),
  };
}

describe('events', () => {
  async function withTriggers() {
    const tenant = await service().newTenant();
    const triggers: Record<string, Schemas['Trigger']> = {
      entered: { type: 'IN_STATE', when: 'STATE_ENTERED' },
      failing: { type: 'ON_TRANSITION', transition: 'go' },
      during: { type: 'ON_TRANSITION', transition: 'go' },
      exited: { type: 'IN_STATE', when: 'STATE_EXITED', states: ['a'] },
      started: { type: 'ON_EVENT', event: 'SESSION_START' },
      heard: { type: 'ON_EVENT', event: 'USER_MESSAGE' },
      ended: { type: 'ON_EVENT', event: 'SESSION_END' },
    };
    const connections: Omit<Schemas['CreateConnection'], 'agentId'>[] = [{ builtIn: 'change_state' }];
    for (const [name, trigger] of Object.entries(triggers)) {
      const { url } = upstream.replying(name === 'failing' ? 500 : 200, {});
      connections.push({ toolId: (await tenant.tool({ name, method: 'POST', url })).id, trigger });
    }
    const { id: agentId } = await tenant.agent(connections, { workflow });
    return { client: tenant.client, agentId, session: await tenant.client.startSession({ agentId }) };
  }
  const ON_GO = ['exited STATE_EXITED', 'failing TRANSITION', 'during TRANSITION', 'entered STATE_ENTERED'];

  it('run their tools in order, and a failure stops nothing', async () => {
    const { client, session } = await withTriggers();
    expect(names(session.startRuns)).toEqual(['started SESSION_START', 'entered STATE_ENTERED']);
    expect(names((await session.userMessage('Hello\0')).runs)).toEqual(['heard USER_MESSAGE']);
    expect(await session.agentMessage('Hi')).toEqual({ state: 'a', runs: [] });
    const moved = await session.transition('go');
    expect([moved.state, ...names(moved.runs)]).toEqual(['b', ...ON_GO]);
    expect(names((await session.end()).runs)).toEqual(['ended SESSION_END']);

    expect(await client.sessions.get(session.id)).toMatchObject({
      status: 'ENDED',
      state: 'b',
      messages: [{ role: 'user', text: 'Hello\0' }, { role: 'assistant' }],
    });
    for (const late of [() => session.end(), () => session.tools(), () => call(session, 'x')])
      await expect(late()).rejects.toMatchObject({ status: 409 });
  });

  it('let one of racing transitions through', async () => {
    const { session } = await withTriggers();
    const results = await Promise.all(
      Array.from({ length: 10 }, () =>
        session.transition('go').then(
          () => 200,
          (error) => error.status,
        ),
      ),
    );
    expect(results.sort()).toEqual([200, ...Array(9).fill(409)]);
    await expect(session.transition('nowhere')).rejects.toMatchObject({ status: 400 });
  });

  it('follow a transition that the model takes, and it cannot call their tools', async () => {
    const { session } = await withTriggers();
    expect((await call(session, 'ended')).run.error?.code).toBe('tool_unavailable');
    expect((await call(session, 'change_state', { transition: 'fly' })).text).toContain(
      'From "a" there is "go"',
    );
    const { runs, toolsChanged } = await call(session, 'change_state', { transition: 'go' });
    expect([toolsChanged, ...names(runs)]).toEqual([true, 'change_state AGENT', ...ON_GO]);
    expect(await toolNames(session)).toEqual([]);
  });

  it('move a session whose state was removed to the initial one', async () => {
    const { client, agentId, session } = await withTriggers();
    await session.transition('go');
    await client.agents.update(agentId, {
      workflow: { ...workflow, states: ['a', 'c'], transitions: [{ name: 'go', from: 'a', to: 'c' }] },
    });
    expect((await client.sessions.list()).results).toMatchObject([{ state: 'a' }]);
    expect((await session.transition('go')).state).toBe('c');
  });
});

it("a model's bad calls each get an answer and a row in the log, and send nothing", async () => {
  const { tenant, client, agentId, session, requests } = await withTool(
    { url: '/{n}/{who}', arguments: [number('n'), text('who')] },
    { parameters: { who: { value: 'me' } } },
  );
  const later = await tenant.tool({ name: 'later', url: upstream.endpoint().url });
  await client.connections.create({
    agentId,
    toolId: later.id,
    trigger: { type: 'IN_STATE', states: ['b'] },
  });

  const calls = [
    ['nope\0', '{}'],
    ['act', '{"n":'],
    ['act', '{"n":"x"}'],
    ['later', '{}'],
    ['act', '{"n":1,"who":"you"}'],
  ];
  const { messages, runs } = await session.run(
    calls.map(([name, given], index) => ({ id: `c${index}`, function: { name, arguments: given } })),
  );
  expect(messages.map(({ tool_call_id }) => tool_call_id)).toEqual(['c0', 'c1', 'c2', 'c3', 'c4']);
  expect(messages.map(({ content }) => content)).toEqual(
    [
      'Available now: act',
      'cut off',
      '"n" must be a number',
      'current state, "a"',
      '"who" is set for you',
    ].map((words) => expect.stringContaining(words)),
  );
  expect(runs.map(({ error }) => error?.delivery)).toEqual(Array(5).fill('NOT_SENT'));
  expect((await client.logs.list({ sessionId: session.id, status: 'ERROR' })).results).toHaveLength(5);
  expect(requests).toEqual([]);
  await expect(session.run(Array(65).fill({ function: { name: 'act' } }))).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('64'),
  });
});

it('a bound argument is hidden from the model, and comes from the session', async () => {
  const optional = [text('customer', { required: false })];
  const { client, session, requests } = await withTool(
    { url: '?c={customer}', arguments: optional },
    { parameters: { customer: { variable: 'customerId' } } },
  );
  expect((await session.tools()).tools[0]!.function.parameters.properties).toEqual({});
  expect((await call(session, 'act')).run.error).toMatchObject({
    code: 'missing_environment',
    message: expect.stringContaining('customerId'),
  });
  await client.sessions.update(session.id, { variables: { customerId: 9007199254740993n } });
  await call(session, 'act');
  expect(requests).toMatchObject([{ path: '?c=9007199254740993' }]);
});

it("a session's environment overrides the agent's, and is never shown", async () => {
  const { tenant, client, agentId, requests } = await withTool({
    url: '?t={TOKEN}',
    environment: [{ name: 'TOKEN', source: 'AGENT' }],
  });
  await client.agents.update(agentId, { environment: [{ name: 'TOKEN', value: 'of-the-agent' }] });
  const own = await client.startSession({ agentId, environment: { TOKEN: 'of-the-customer' } });
  const read = await client.sessions.get(own.id);
  await client.sessions.update(own.id, read);
  const { run } = await call(own, 'act');
  await call(await client.startSession({ agentId }), 'act');
  expect(requests.map(({ path }) => path)).toEqual(['?t=of-the-customer', '?t=of-the-agent']);
  expect(JSON.stringify(read) + (await tenant.traces(run.id))).not.toContain('of-the-');
});

describe('limits', () => {
  it('hold exactly under concurrent calls, for each session by itself', async () => {
    const { client, agentId, session, requests } = await withTool({ repeatLimit: 3 });
    const results = await Promise.all(Array.from({ length: 20 }, () => call(session, 'act')));
    expect(results.filter(({ run }) => run.error?.code === 'repeat_limit')).toHaveLength(17);
    expect(requests).toHaveLength(3);
    expect((await call(await client.startSession({ agentId }), 'act')).run.status).toBe('SUCCESS');
  });

  it('know the same arguments however they are spelled, and a duplicate uses up no run', async () => {
    const { session } = await withTool({
      allowDuplicateCalls: false,
      repeatLimit: 2,
      body: '[{a},{b}]',
      arguments: [number('a'), number('b', { defaultValue: '2' })],
    });
    const codes = [];
    for (const given of ['{"a":1,"b":2}', '{"b":2.0,"a":"1"}', '{"a":1}', '{"a":5}', '{"a":6}'])
      codes.push((await call(session, 'act', given)).run.error?.code);
    expect(codes).toEqual([undefined, 'duplicate_call', 'duplicate_call', undefined, 'repeat_limit']);
  });

  it('do not count a run that sent nothing', async () => {
    const { tenant, session } = await withTool({ repeatLimit: 1, allowDuplicateCalls: false });
    await service().client().accounts.update(tenant.id, { egressAllow: [] });
    expect((await call(session, 'act')).run.error?.code).toBe('egress_blocked');
    await service()
      .client()
      .accounts.update(tenant.id, { egressAllow: ['127.0.0.1'] });
    expect((await call(session, 'act')).run.status).toBe('SUCCESS');
  });
});

describe('access', () => {
  it.each(['BY_NAME', 'BY_SEARCH'] as const)(
    'keeps a skill %s closed until the model opens it',
    async (access) => {
      const { tenant, client, tool } = await withTool({});
      const triggers = [
        { type: 'IN_STATE' as const },
        { type: 'ON_EVENT' as const, event: 'USER_MESSAGE' as const },
      ];
      const skill = await client.skills.create({
        name: 'returns',
        description: 'Refunds for parcels',
        instructions: 'Be kind.',
        tools: [{ toolId: tool.id, triggers }],
      });
      const session = await client.startSession({
        agentId: (await tenant.agent([{ skillId: skill.id, access, states: ['a'] }], { workflow })).id,
      });

      const closed = await session.tools();
      expect(closed.instructions.includes('returns: Refunds')).toBe(access === 'BY_NAME');
      expect((await call(session, 'call_tool', { name: 'act' })).text).toContain('open_skill');
      expect((await session.userMessage('Hi')).runs).toEqual([]);
      if (access === 'BY_SEARCH')
        expect((await call(session, 'search_skills', { query: 'refund a parcel' })).text).toContain(
          '"returns"',
        );

      const opened = await call(session, 'open_skill', { name: 'returns' });
      expect(opened).toMatchObject({
        toolsChanged: true,
        run: { output: { instructions: 'Be kind.', tools: [{ name: 'act' }] } },
      });
      expect((await session.tools()).instructions).toContain('Be kind.');
      expect((await call(session, 'act')).run.status).toBe('SUCCESS');
      expect((await client.sessions.get(session.id)).openSkills).toEqual(['returns']);

      await session.transition('go');
      expect(await session.tools()).toEqual({ instructions: '', tools: [] });
      expect(names((await session.userMessage('Hi')).runs)).toEqual(['act USER_MESSAGE']);
    },
  );

  it('hides a tool until a search finds it', async () => {
    const { client, session, tool } = await withTool(
      { description: 'Cancels subscriptions.' },
      { access: 'BY_SEARCH' },
    );
    expect(await toolNames(session)).toEqual(['search_tools', 'call_tool']);
    expect((await call(session, 'act')).text).toContain('search_tools');
    expect((await call(session, 'search_tools', { query: 'weather' })).toolsChanged).toBe(false);
    expect((await call(session, 'search_tools', { query: 'cancelling my subscription' })).toolsChanged).toBe(
      true,
    );
    expect(await toolNames(session)).toContain('act');
    expect((await call(session, 'call_tool', { name: 'act', arguments: '' })).run).toMatchObject({
      toolId: tool.id,
      status: 'SUCCESS',
    });
    expect((await client.tools.search({ query: 'cancel' })).results).toMatchObject([{ id: tool.id }]);

    await client.tools.update(tool.id, { status: 'PAUSED' });
    expect(await toolNames(session)).toEqual([]);
    expect((await call(session, 'act')).run.error?.code).toBe('tool_unavailable');
  });
});

it('current_time tells the time in a zone, and names a wrong one', async () => {
  const tenant = await service().newTenant();
  const session = await tenant.client.startSession({
    agentId: (await tenant.agent([{ builtIn: 'current_time' }])).id,
  });
  const { run } = await call(session, 'current_time', { timeZone: 'Asia/Kolkata' });
  const { time } = run.output as { time: string };
  expect(time).toMatch(/\+05:30$/);
  expect(Math.abs(Date.parse(time) - Date.parse(run.startedAt))).toBeLessThan(60_000);
  expect((await call(session, 'current_time', { timeZone: 'Mars' })).run.error?.code).toBe(
    'invalid_arguments',
  );
});
