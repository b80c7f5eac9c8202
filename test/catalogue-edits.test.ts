import { beforeAll, describe, expect, it } from '@jest/globals';
import { useService } from './support/service.js';
import { type Tenant, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();

const ON_START = { type: 'ON_EVENT', event: 'SESSION_START' } as const;

describe('the same tool, connected again', () => {
  it('is refused with the same settings, in a race and by an edit too', async () => {
    const tenant = await service().newTenant();
    const { client } = tenant;
    const { id: toolId } = await tenant.tool({ url: upstream.endpoint().url });
    const { id: agentId } = await tenant.agent();
    const twin = { agentId, toolId, trigger: ON_START };
    const made = await Promise.allSettled([1, 2, 3].map(() => client.connections.create(twin)));
    const duplicate = { status: 409, details: { reason: 'duplicate' } };
    expect(made.filter(({ status }) => status === 'rejected')).toMatchObject([
      { reason: duplicate },
      { reason: duplicate },
    ]);

    const other = await client.connections.create({ agentId, toolId });
    await expect(client.connections.update(other.id, { trigger: ON_START })).rejects.toMatchObject(duplicate);
  });

  it('runs once for each set of parameters, however the event reaches it', async () => {
    const tenant = await service().newTenant();
    const { url, requests } = upstream.endpoint();
    const { id: toolId } = await tenant.tool({ url: `${url}/{to}`, arguments: [text('to')] });
    const to = (value: string) => ({ toolId, parameters: { to: { value } } });
    const skill = await tenant.client.skills.create({
      name: 'kit',
      tools: [{ ...to('ada'), triggers: [ON_START] }],
    });
    const agent = await tenant.agent([
      { ...to('ada'), trigger: ON_START },
      { skillId: skill.id },
      { ...to('bob'), trigger: ON_START },
    ]);
    await tenant.client.startSession({ agentId: agent.id });
    expect(requests.map(({ path }) => path)).toEqual(['/ada', '/bob']);
  });
});

describe('a skill with its connections', () => {
  it('is saved whole or not at all', async () => {
    const tenant = await service().newTenant();
    const { client } = tenant;
    const [first, second] = [await tenant.agent(), await tenant.agent()];
    const connections = [{ agentId: first.id }, { agentId: second.id, states: ['absent'] }];
    await expect(client.skills.create({ name: 'kit', connections })).rejects.toMatchObject({
      details: { issues: [{ path: ['connections', 1, 'states'] }] },
    });
    expect([await client.skills.list().all(), await client.connections.list().all()]).toEqual([[], []]);

    const skill = await client.skills.create({ name: 'kit', connections: [{ agentId: first.id }] });
    const moved = await client.skills.update(skill.id, {
      connections: [{ agentId: second.id, access: 'BY_NAME' }],
      disconnect: [skill.agents[0]!.connectionId],
    });
    expect(moved.agents).toMatchObject([{ id: second.id, access: 'BY_NAME' }]);
  });

  it("is stale where a connection has changed or gone, and cannot reach another skill's", async () => {
    const tenant = await service().newTenant();
    const { client } = tenant;
    const { id: agentId } = await tenant.agent();
    const [skill, other] = await Promise.all(
      ['kit', 'other'].map((name) => client.skills.create({ name, connections: [{ agentId }] })),
    );
    const { connectionId: id, revision } = skill!.agents[0]!;
    const write = () =>
      client.skills.update(skill!.id, { description: 'New', connections: [{ id, agentId, revision }] });
    await client.connections.update(id, { access: 'BY_NAME' });
    await expect(write()).rejects.toMatchObject({ details: { reason: 'stale' } });
    await client.connections.delete(id);
    await expect(write()).rejects.toMatchObject({ details: { reason: 'stale' } });

    const foreign = other!.agents[0]!.connectionId;
    await expect(
      client.skills.update(skill!.id, { connections: [{ id: foreign, agentId }] }),
    ).rejects.toMatchObject({ status: 400 });
    expect(await client.skills.update(skill!.id, { disconnect: [foreign] })).toMatchObject({
      description: '',
    });
    expect(await client.skills.get(other!.id)).toEqual(other);
  });
});

describe('filterText', () => {
  let tenant: Tenant;
  const find = async (filterText: string, client = tenant.client) =>
    (await client.tools.list({ filterText }).all()).map(({ name }) => name);
  beforeAll(async () => {
    tenant = await service().newTenant();
    await tenant.tool({
      name: 'postMessage',
      url: 'https://slack.example.com/api/chat.send?token=typed-secret-1',
    });
    await tenant.tool({
      name: 'Create sales lead',
      description: 'Post it, then message sales.',
      url: 'https://crm.example.com/a',
    });
    await tenant.tool({
      name: 'Create lead',
      url: 'https://crm.example.com/v2/leads/{id}',
      arguments: [text('id')],
    });
  });

  it.each([
    ['post message', ['postMessage']],
    [' POST_message ', ['postMessage']],
    ['postmessage', ['postMessage']],
    ['message slack', ['postMessage']],
    ['https://crm.example.com/v2/leads/{id}', ['Create lead']],
    ['Create lead', ['Create lead']],
    ['lead create', ['Create sales lead', 'Create lead']],
    ['then message', ['Create sales lead']],
    ['typed-secret', []],
    ['%', []],
  ])('finds by %j', async (filterText, names) => {
    expect(await find(filterText)).toEqual(names);
  });

  it('follows a new, an edited and a deleted tool', async () => {
    const { id } = await tenant.tool({ name: 'Fresh', url: 'https://old.example.com' });
    expect(await find('old.example')).toEqual(['Fresh']);
    await tenant.client.tools.update(id, { url: 'https://new.example.com' });
    expect([await find('old.example'), await find('new.example')]).toEqual([[], ['Fresh']]);
    await tenant.client.tools.delete(id);
    expect(await find('fresh')).toEqual([]);
  });
});
