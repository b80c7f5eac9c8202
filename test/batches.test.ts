import { describe, expect, it } from '@jest/globals';
import type { Schemas } from '../sdk/src/index.js';
import { useService } from './support/service.js';
import { call, type Tenant, text, toolNames } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const url = 'https://api.example.com';

async function withTools(...fields: Partial<Schemas['CreateTool']>[]) {
  const tenant = await service().newTenant();
  const tools = [];
  for (const own of fields) tools.push(await tenant.tool({ url, ...own }));
  return { tenant, client: tenant.client, tools, ids: tools.map(({ id }) => id) };
}

const offeredBy = async ({ client }: Tenant, agentId: string) =>
  toolNames(await client.startSession({ agentId }));

describe('a batch of tools', () => {
  it("pauses and tags, keeps each tool's other tags, and leaves alone what is so already", async () => {
    const { tenant, client, tools, ids } = await withTools(
      { tags: ['a', 'old'] },
      { tags: ['b'] },
      { tags: ['new'], status: 'PAUSED' },
      {},
    );
    const agent = await tenant.agent(tools);
    expect(await offeredBy(tenant, agent.id)).toEqual(['tool_1', 'tool_2', 'tool_4']);

    const { results } = await client.tools.batch({
      ids: [ids[1]!, ids[0]!, ids[2]!, ids[0]!],
      update: { status: 'PAUSED', addTags: ['new'], removeTags: ['old'] },
    });
    expect(results).toEqual([
      { id: ids[1], name: 'tool_2', change: 'UPDATED' },
      { id: ids[0], name: 'tool_1', change: 'UPDATED' },
      { id: ids[2], name: 'tool_3', change: 'UNCHANGED' },
    ]);
    expect((await client.tools.list()).results).toMatchObject([
      { status: 'PAUSED', tags: ['a', 'new'], revision: 2 },
      { status: 'PAUSED', tags: ['b', 'new'], revision: 2 },
      { status: 'PAUSED', tags: ['new'], revision: 1 },
      { status: 'ACTIVE', tags: [], revision: 1 },
    ]);
    expect(await offeredBy(tenant, agent.id)).toEqual(['tool_4']);
  });

  it('changes nothing where one entry is refused, and names it', async () => {
    const { client, ids } = await withTools(
      {},
      { tags: Array.from({ length: 50 }, (_, index) => `t${index}`) },
    );
    const [foreign] = (await withTools({})).ids;
    const refusals: [Schemas['ToolBatch'], (string | number)[], string][] = [
      [{ ids: [...ids, foreign!], update: { status: 'PAUSED' } }, ['ids', 2], `There is no tool ${foreign}`],
      [{ ids: [foreign!, ...ids], delete: true }, ['ids', 0], `There is no tool ${foreign}`],
      [{ ids, update: { addTags: ['x'] } }, ['ids', 1], '"tool_2" would have more than 50 tags'],
      [{ ids, update: { addTags: ['x'], removeTags: ['x'] } }, ['update', 'removeTags'], 'in both'],
      [{ ids }, [], 'either update or delete'],
      [{ ids, update: {}, delete: true }, [], 'either update or delete'],
      [{ ids: Array<number>(10_001).fill(ids[0]!), delete: true }, ['ids'], 'limited to 10000'],
    ];
    for (const [body, path, message] of refusals) {
      await expect(client.tools.batch(body)).rejects.toMatchObject({
        status: 400,
        details: { issues: [{ path, message: expect.stringContaining(message) }] },
      });
    }
    expect((await client.tools.list()).results).toMatchObject([{ revision: 1 }, { revision: 1 }]);
  });

  it('deletes tools that are in use only with force, and then takes them out of skills and agents', async () => {
    const { tenant, client, tools, ids } = await withTools({}, {}, {}, {});
    const skill = await client.skills.create({
      name: 'Orders',
      tools: ids.slice(1).map((toolId) => ({ toolId })),
    });
    const agent = await tenant.agent([tools[1]!, { skillId: skill.id }]);
    await expect(client.tools.batch({ ids: ids.slice(0, 3), delete: true })).rejects.toMatchObject({
      status: 409,
      message: `The group of tools "tool_2", "tool_3" is used by agent "${agent.name}", skill "Orders"`,
    });
    expect((await client.tools.list()).results).toHaveLength(4);

    await client.tools.batch({ ids: ids.slice(0, 3), delete: true, force: true });
    expect((await client.tools.list()).results).toMatchObject([{ id: ids[3] }]);
    expect(await client.skills.get(skill.id)).toMatchObject({ revision: 2, tools: [{ toolId: ids[3] }] });
    expect(await offeredBy(tenant, agent.id)).toEqual(['tool_4']);
  });
});

describe('a batch of connections', () => {
  it('connects tools, built-ins and skills to several agents, and marks what they make secret', async () => {
    const endpoint = upstream.endpoint();
    const { tenant, client, ids } = await withTools(
      {
        url: `${endpoint.url}/{id}`,
        headers: [{ key: 'Authorization', value: 'Bearer {SHOP}' }],
        arguments: [text('id')],
        environment: [{ name: 'SHOP', source: 'AGENT' }],
      },
      {},
    );
    const skill = await client.skills.create({ name: 'Orders', tools: [{ toolId: ids[1] }] });
    const first = await tenant.agent([], { environment: [{ name: 'SHOP', value: 'open-sesame-1' }] });
    const second = await tenant.agent();
    const { results } = await client.connections.batch({
      connections: [
        { agentId: first.id, toolId: ids[0], parameters: { id: { value: '7' } } },
        { agentId: second.id, skillId: skill.id },
        { agentId: first.id, builtIn: 'current_time' },
      ],
    });
    expect(results.map(({ name }) => name)).toEqual(['tool_1', 'Orders', 'current_time']);
    expect(results).toEqual((await client.connections.list()).results);
    expect(await offeredBy(tenant, second.id)).toEqual(['tool_2']);
    await call(await client.startSession({ agentId: first.id }), 'tool_1');
    expect(endpoint.requests).toMatchObject([{ path: '/7' }]);
    expect((await client.agents.get(first.id)).environment).toEqual([
      { name: 'SHOP', secret: true, hasValue: true },
    ]);
  });

  it('creates none where one is refused, and names the entry', async () => {
    const { tenant, client, tools, ids } = await withTools(
      { url: `${url}/{id}`, arguments: [text('id')] },
      {},
      {},
    );
    const { id: agentId } = await tenant.agent([tools[2]!]);
    const empty = await client.skills.create({ name: 'Empty' });
    const other = await withTools({});
    const fixed = { agentId, toolId: ids[0], parameters: { id: { value: '1' } } };
    const refusals: [Schemas['CreateConnection'], number, string][] = [
      [{ agentId, toolId: other.ids[0] }, 400, 'There is no tool'],
      [{ agentId: (await other.tenant.agent()).id, toolId: ids[1] }, 400, 'There is no agent'],
      [{ agentId }, 400, 'exactly one of'],
      [
        { agentId, toolId: ids[1], parameters: { nope: { value: 1 } } },
        400,
        '"nope" is not an argument of tool_2',
      ],
      [{ agentId, skillId: empty.id, states: ['nowhere'] }, 400, 'state "nowhere"'],
      [{ ...fixed, parameters: { id: { value: '2' } } }, 400, 'twice with different parameters'],
      [fixed, 409, 'same settings, as connections[0]'],
      [{ agentId, toolId: ids[2] }, 409, 'same settings, as connection '],
    ];
    for (const [entry, status, message] of refusals) {
      const connections = [fixed, entry, { agentId, builtIn: 'current_time' as const }];
      const error = await client.connections.batch({ connections }).catch((refusal) => refusal);
      expect(error).toMatchObject({ status, message: expect.stringContaining(message) });
      expect(error.message).toMatch(/^connections\[1\]: /);
      expect(error.details.issues.map(({ path }: Schemas['Issue']) => path.slice(0, 2))).toEqual([
        ['connections', 1],
      ]);
    }
    const many = Array.from({ length: 21 }, (_, value) => ({ ...fixed, parameters: { id: { value } } }));
    await expect(client.connections.batch({ connections: many })).rejects.toThrow(
      'connections[20]: A batch connects',
    );
    expect((await client.connections.list()).results).toMatchObject([{ toolId: ids[2] }]);
  });
});

it('connects, tags and deletes more tools than one statement or one page holds', async () => {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const paths = Object.fromEntries(Array.from({ length: 1200 }, (_, index) => [`/t${index}`, { get: {} }]));
  const document = JSON.stringify({ openapi: '3.0.3', servers: [{ url }], paths });
  const ids = (await client.tools.import({ document })).tools.map(({ id }) => id!);
  const { id: agentId } = await tenant.agent();

  const connections = ids.map((toolId) => ({ agentId, toolId, access: 'BY_SEARCH' as const }));
  expect((await client.connections.batch({ connections })).results.map(({ toolId }) => toolId)).toEqual(ids);
  await client.tools.batch({ ids, update: { addTags: ['all'] } });
  expect((await client.tags.list()).results).toEqual([{ name: 'all', toolCount: 1200 }]);
  await client.tools.batch({ ids, delete: true, force: true });
  expect((await client.tools.list()).results).toEqual([]);
  expect((await client.connections.list()).results).toEqual([]);
});
