import { describe, expect, it } from '@jest/globals';
import { useService } from './support/service.js';
import { call, text, toolNames } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();

const refusal = (path: unknown[]) => ({ status: 400, details: { issues: [{ path }] } });

describe('a renamed secret', () => {
  it('keeps its value and stays unreadable, as a variable and as a default, when two swap too', async () => {
    const tenant = await service().newTenant();
    const { url, requests } = upstream.endpoint();
    const { id } = await tenant.tool({
      url: `${url}/{A}/{B}/{apiKey}`,
      arguments: [text('apiKey', { defaultValue: 'default-secret' })],
      environment: [
        { name: 'A', value: 'first-secret', secret: true },
        { name: 'B', value: 'second-secret', secret: true },
      ],
    });
    const renamed = await tenant.client.tools.update(id, {
      url: `${url}/{A}/{B}/{plain}`,
      arguments: [text('plain', { previousName: 'apiKey' })],
      environment: [
        { name: 'B', previousName: 'A' },
        { name: 'A', previousName: 'B' },
      ],
    });
    expect(JSON.stringify(renamed)).not.toMatch(/-secret|previousName/);
    await tenant.client.tools.execute(id);
    expect(requests).toMatchObject([{ path: '/second-secret/first-secret/default-secret' }]);
  });

  it('moves on an agent, leaves nothing under the old name, and takes the same write twice', async () => {
    const tenant = await service().newTenant();
    const { client } = tenant;
    const { url, requests } = upstream.endpoint();
    const tool = await tenant.tool({
      name: 'f',
      url: `${url}/{constructor}`,
      environment: [{ name: 'constructor', source: 'AGENT' }],
    });
    const { id } = await tenant.agent([tool], { environment: [{ name: 'TOKEN', value: 'the-secret' }] });
    const environment = [{ name: 'constructor', previousName: 'TOKEN' }];
    await client.agents.update(id, { environment });
    expect((await client.agents.update(id, { environment })).environment).toEqual([
      { name: 'constructor', secret: true, hasValue: true },
    ]);
    await call(await client.startSession({ agentId: id }), 'f');
    expect(requests).toMatchObject([{ path: '/the-secret' }]);

    const moved = await client.agents.update(id, {
      environment: [{ name: 'constructor' }, { name: 'X', previousName: 'constructor' }],
    });
    expect(moved.environment.map(({ hasValue }) => hasValue)).toEqual([false, true]);
  });

  it('is not written over by the same rotation, sent a second time', async () => {
    const tenant = await service().newTenant();
    const { id } = await tenant.agent([], { environment: [{ name: 'KEY', value: 'first' }] });
    const rotate = () =>
      tenant.client.agents.update(id, {
        environment: [
          { name: 'OLD', previousName: 'KEY' },
          { name: 'KEY', value: 'second' },
        ],
      });
    await rotate();
    await expect(rotate()).rejects.toMatchObject(refusal(['environment', 0, 'previousName']));
  });

  it.each([
    [[{ name: 'B', previousName: 'TYPO' }], [0, 'previousName']],
    [
      [
        { name: 'B', previousName: 'TOKEN' },
        { name: 'C', previousName: 'TOKEN' },
      ],
      [1, 'previousName'],
    ],
    [[{ name: 'B', previousName: 'TOKEN', secret: false }], [0, 'secret']],
  ])('is refused as %j, and nothing is lost', async (environment, path) => {
    const tenant = await service().newTenant();
    const agent = await tenant.agent([], { environment: [{ name: 'TOKEN', value: 'the-secret' }] });
    await expect(tenant.client.agents.update(agent.id, { environment })).rejects.toMatchObject(
      refusal(['environment', ...path]),
    );
    expect(await tenant.client.agents.get(agent.id)).toEqual(agent);
  });
});

it('keeps a renamed argument from the model, where a connection or a skill sets it', async () => {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint();
  const { id: toolId } = await tenant.tool({ name: 'f', url: `${url}/{a}`, arguments: [text('a')] });
  const fixing = (value: string) => ({ toolId, parameters: { a: { value } } });
  const skill = await tenant.client.skills.create({ name: 'kit', tools: [fixing('skill')] });
  const agents = [await tenant.agent([fixing('own')]), await tenant.agent([{ skillId: skill.id }])];
  await tenant.client.tools.update(toolId, {
    url: `${url}/{b}`,
    arguments: [text('b', { previousName: 'a' })],
  });
  for (const { id } of agents) await call(await tenant.client.startSession({ agentId: id }), 'f');
  expect(requests).toMatchObject([{ path: '/own' }, { path: '/skill' }]);
});

it("derives a tool's call name again for empty text, and only then", async () => {
  const tenant = await service().newTenant();
  const { url } = upstream.endpoint();
  await tenant.tool({ name: 'Find order', url });
  const { id } = await tenant.tool({ name: 'Old name', url });
  const callNameAfter = async (changes: object) => (await tenant.client.tools.update(id, changes)).callName;
  expect(await callNameAfter({ name: 'Find order', callName: null })).toBe('old_name');
  expect(await callNameAfter({ callName: '' })).toBe('find_order_2');
  expect(await callNameAfter({ callName: '' })).toBe('find_order_2');
});

describe('a renamed state', () => {
  const workflow = {
    initialState: 'a',
    states: ['a', 'b'],
    transitions: [{ name: 'go', from: 'a', to: 'b' }],
  };
  const inStates = (...states: string[]) => ({ type: 'IN_STATE' as const, states });

  async function setUp() {
    const tenant = await service().newTenant();
    const { client } = tenant;
    const { url } = upstream.endpoint();
    const [direct, onGo, shared] = await Promise.all(
      ['direct', 'on_go', 'shared'].map((name) => tenant.tool({ name, url })),
    );
    const skill = await client.skills.create({
      name: 'kit',
      tools: [{ toolId: shared!.id, triggers: [inStates('b')] }],
    });
    const connections = [
      { toolId: direct!.id, trigger: inStates('b') },
      { toolId: onGo!.id, trigger: { type: 'ON_TRANSITION' as const, transition: 'go' } },
      { skillId: skill.id, states: ['b'] },
    ];
    const agent = await tenant.agent(connections, { workflow });
    const skillStates = async () => (await client.skills.get(skill.id)).tools[0]!.triggers[0]!.states;
    return { tenant, client, skill, agent, skillStates };
  }

  it.each([
    [{ b: 'c' }, ['a', 'c']],
    [{ a: 'b', b: 'a' }, ['b', 'a']],
  ])('takes its connections, skills and sessions along: %j', async (renamedStates, states) => {
    const { client, agent, skillStates } = await setUp();
    const [early, late] = [
      await client.startSession({ agentId: agent.id }),
      await client.startSession({ agentId: agent.id }),
    ];
    await late.transition('go');

    const renamed = await client.agents.update(agent.id, { renamedStates, renamedTransitions: { go: 'on' } });
    expect(renamed.workflow).toEqual({
      initialState: states[0],
      states,
      transitions: [{ name: 'on', from: states[0], to: states[1] }],
    });
    expect(await skillStates()).toEqual([states[1]]);
    expect(await client.sessions.get(late.id)).toMatchObject({ state: states[1] });
    expect(await toolNames(late)).toEqual(['direct', 'shared']);
    expect(await toolNames(early)).toEqual([]);
    expect(await early.transition('on')).toMatchObject({ state: states[1], runs: [{ toolName: 'on_go' }] });
  });

  it("takes along a transition that is fixed in change_state's parameters", async () => {
    const { client, agent } = await setUp();
    await client.connections.create({
      agentId: agent.id,
      builtIn: 'change_state',
      parameters: { transition: { value: 'go' } },
    });
    await client.agents.update(agent.id, { renamedTransitions: { go: 'on' } });
    const { run } = await call(await client.startSession({ agentId: agent.id }), 'change_state');
    expect(run.output).toEqual({ state: 'b' });
  });

  it('leaves a shared skill working for the other agents, and gives none of them a tool in a new state', async () => {
    const { tenant, client, skill, agent, skillStates } = await setUp();
    const other = await tenant.agent([{ skillId: skill.id }], {
      workflow: { initialState: 'b', states: ['b', 'theirs'] },
    });
    await expect(client.agents.update(agent.id, { renamedStates: { b: 'theirs' } })).rejects.toMatchObject({
      status: 409,
      message: expect.stringContaining(`state "theirs" of agent "${other.name}"`),
    });
    expect((await client.agents.get(agent.id)).workflow).toEqual(workflow);

    await client.agents.update(agent.id, { renamedStates: { b: 'c' } });
    expect(await skillStates()).toEqual(['c', 'b']);
    expect(await toolNames(await client.startSession({ agentId: other.id }))).toEqual(['shared']);
  });

  it.each([
    [{ renamedStates: { typo: 'c' } }, 'typo'],
    [{ renamedStates: { a: 'b' } }, 'a'],
    [{ renamedStates: { b: 'c' }, workflow }, 'b'],
  ])('is refused as %j', async (changes, name) => {
    const { client, agent } = await setUp();
    await expect(client.agents.update(agent.id, changes)).rejects.toMatchObject(
      refusal(['renamedStates', name]),
    );
  });
});
