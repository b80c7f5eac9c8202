import { expect, it } from '@jest/globals';
import type { Schemas, Toolyard } from '../sdk/src/index.js';
import { dedent } from './sandbox/harness.js';
import { describeWithPython } from './sandbox/python.js';
import { Folder } from './support/folders.js';
import { useService } from './support/service.js';

const codeWith = (options: string) => `def tool(**options): return lambda function: function
@tool(${options})
def refund(amount: int):
    return amount
def helper(): ...
`;
const GUARDED = codeWith('name="give_back", description="Refunds.", needs_approval=True, is_enabled=False');
const WAITS = { when: null, by: 'STAFF', expiresInSeconds: 86_400 };
const AS_ASKED = { name: 'give_back', description: 'Refunds.', approval: WAITS, status: 'PAUSED' };
const filesOf = (content: string) => [{ name: 'shop.py', content }];
const create = (client: Toolyard, content: string, tool: Partial<Schemas['ModuleTool']> = {}) =>
  client.modules.create({ name: 'shop', files: filesOf(content), tools: [{ function: 'refund', ...tool }] });
const onlyTool = async (client: Toolyard) => (await client.tools.list().all())[0]!;

describeWithPython('a function that is marked as a tool', () => {
  const service = useService();

  it('is the only one that a push offers, with what its decorator says', async () => {
    const tenant = await service().newTenant();
    const { stdout, stderr } = await service().installation.run(
      ['modules', 'push', new Folder(tenant, { 'shop.py': GUARDED }).path],
      { TOOLYARD_URL: service().url, TOOLYARD_API_KEY: tenant.apiKey },
    );
    expect(JSON.parse(stdout)).toMatchObject({ tools: [{ ...AS_ASKED, callName: 'give_back' }] });
    expect(stderr).toContain('shop.py:2: warning: Toolyard cannot enforce is_enabled');
  });

  it('gets a guard when the code first asks, and stays without one that a person took away', async () => {
    const { client } = await service().newTenant();
    const module = await create(client, codeWith(''));
    // The console sends back every setting with the new code.
    await client.modules.update(module.id, {
      files: filesOf(GUARDED),
      tools: [{ function: 'refund', approval: null, status: 'ACTIVE' }],
    });
    const tool = await onlyTool(client);
    expect(tool).toMatchObject(AS_ASKED);
    await client.tools.update(tool.id, { ...tool, approval: null, status: 'ACTIVE' });
    await client.modules.update(module.id, { files: filesOf(`${GUARDED}# Edited`) });
    expect((await client.tools.execute(tool.id, { arguments: { amount: 5 } })).output).toBe(5);
    await client.modules.update(module.id, {
      files: filesOf(GUARDED.replace('is_enabled', 'auth=len, is_enabled')),
    });
    expect(await onlyTool(client)).toMatchObject({ approval: null, status: 'PAUSED' });
  });

  it.each<Schemas['UpdateTool']>([
    {},
    { approval: null },
    { status: 'ACTIVE' },
    { name: 'refund', description: '', approval: null, status: 'ACTIVE' },
  ])('survives export, apply and revert after the edit %j', async (edit) => {
    const [source, fresh, older] = [
      await service().newTenant(),
      await service().newTenant(),
      await service().newTenant(),
    ];
    await create(older.client, codeWith(''), { callName: 'give_back' });
    const { tools } = await create(source.client, GUARDED);
    await source.client.tools.update(tools[0]!.id, edit);
    const config = await source.client.config.get();
    for (const { client } of [source, fresh, older]) {
      await client.config.apply({ config });
      expect(await onlyTool(client)).toMatchObject({ ...AS_ASKED, ...edit });
      expect((await client.config.get()).tools).toEqual(config.tools);
    }
    const { changeId } = await fresh.client.config.apply({
      config: { ...config, tools: [], modules: [] },
      prune: true,
    });
    await fresh.client.changes.revert(changeId!, { batch: true });
    expect(await onlyTool(fresh.client)).toMatchObject({ ...AS_ASKED, ...edit });
  });

  it('gets its guards from an apply that changes only the code, and keeps them through the next', async () => {
    const tenant = await service().newTenant();
    await create(tenant.client, codeWith(''));
    const folder = new Folder(tenant);
    await folder.run('export');
    folder.write({ [Object.keys(folder.read()).find((name) => name.endsWith('shop.py'))!]: GUARDED });
    for (let count = 0; count < 2; count++) {
      expect((await folder.run('apply')).code).toBe(0);
      expect(await onlyTool(tenant.client)).toMatchObject({ approval: WAITS, status: 'PAUSED' });
    }
  });

  it.each(['a\\x00b', 'a\\ud800b', `a${'😀'.repeat(6000)}`].map((text) => [text.slice(0, 9), text]))(
    'is stored with %s for its name and description',
    async (_, text) => {
      const { client } = await service().newTenant();
      const { tools } = await create(client, codeWith(`name="${text}", description="${text}"`));
      const start = expect.stringMatching(/^a( b|\?b|(😀)+…?)$/u);
      expect(tools).toMatchObject([{ name: start, description: start }]);
    },
  );

  it("runs as a method of Open WebUI's class", async () => {
    const { client } = await service().newTenant();
    const content = dedent(`
      class Tools:
          def __init__(self):
              self.fee = 2
          async def refund(self, amount: int, __user__: dict = {}, __event_emitter__=None):
              """Refunds.

              :param amount: How much.
              """
              await __event_emitter__({"type": "status", "data": {"done": True}})
              return [amount - self.fee, __user__]`);
    const { tools, alerts } = await create(client, content);
    expect(tools[0]).toMatchObject({
      description: 'Refunds.',
      arguments: [{ name: 'amount', description: 'How much.' }],
    });
    expect(alerts).toMatchObject([{ code: 'unfilled_parameter', line: 4 }]);
    expect(await client.tools.execute(tools[0]!.id, { arguments: { amount: 5 } })).toMatchObject({
      output: [3, {}],
      events: [{ name: 'status', data: { done: true } }],
    });
  });
});
