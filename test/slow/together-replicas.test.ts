import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import type { Schemas, Toolyard } from '@toolyard/sdk';
import pg from 'pg';
import { DatabaseProxy } from '../support/database-proxy.js';
import { eventually } from '../support/eventually.js';
import { scriptedServer } from '../support/mcp-servers.js';
import { describeOnPostgres, type Installation, type Service, useInstallations } from '../support/service.js';
import { type Tenant } from '../support/tenant.js';
import { useUpstream } from '../support/upstream.js';

const install = useInstallations();
const upstream = useUpstream();

describeOnPostgres('on two replicas', () => {
  let installation: Installation;
  let proxy: DatabaseProxy;
  let services: Service[];
  const start = () => installation.start({ DATABASE_URL: proxy.url });

  beforeAll(async () => {
    installation = await install();
    proxy = await new DatabaseProxy(installation.databaseUrl!).start();
    services = await Promise.all([start(), start()]);
  });
  afterAll(() => proxy.stop());

  async function perUser({ client }: Tenant) {
    const own = { name: 'Own', type: 'BEARER' as const, perUser: true, origins: [upstream.origin] };
    return (await client.credentials.create(own)).id;
  }

  /** An account whose user has a grant, and a client of the replica that does not make the calls. */
  async function given() {
    const tenant = await services[0]!.newTenant();
    const credentialId = await perUser(tenant);
    await tenant.client.users.putGrant('ada', credentialId, { token: 'token-of-ada' });
    return { tenant, client: tenant.client, credentialId, other: services[1]!.client(tenant.apiKey) };
  }

  it('a run that was cancelled after it was sent is not called unsent once its user is erased', async () => {
    const { tenant, client, credentialId, other } = await given();
    const gate = upstream.holding();
    const tool = await tenant.tool({ method: 'POST', url: gate.url, credentialId, approval: {} });
    const ask = () => client.tools.execute(tool.id, { userId: 'ada' });
    const runs = [await ask(), await ask()];
    const approving = client.logs.approve(runs[0]!.id);
    await eventually(() => expect(gate.requests).toHaveLength(1));
    await other.logs.cancel(runs[0]!.id);
    await approving;
    await other.users.erase('ada');
    expect(await Promise.all(runs.map(async ({ id }) => (await client.logs.get(id)).error))).toMatchObject([
      { code: 'cancelled', delivery: 'UNKNOWN' },
      { code: 'cancelled', delivery: 'NOT_SENT' },
    ]);
  });

  describe.each([
    ['its user is erased', 'tool_unavailable'],
    ['its grant is removed', 'consent_required'],
  ])('a call that has started is not sent, and frees its key, if %s', (_, code) => {
    const takeAway = ({ other: { users }, credentialId }: Awaited<ReturnType<typeof given>>) =>
      code === 'consent_required' ? users.deleteGrant('ada', credentialId) : users.erase('ada');
    const once = { key: 'only' };
    const endingOf = async (client: Toolyard, running: Promise<Schemas['Run']>) => {
      const { id, error } = await running;
      return [error?.code, error?.delivery, (await client.logs.get(id)).holdsKey];
    };

    it('before a retry', async () => {
      const account = await given();
      const { tenant, client, credentialId } = account;
      const shop = upstream.endpoint(async (_, response) => {
        if (shop.requests.length > 1) return 'ok';
        await takeAway(account);
        return response.writeHead(429).end();
      });
      const tool = await tenant.tool({ method: 'POST', url: shop.url, credentialId, once, retries: 1 });
      const ending = await endingOf(client, client.tools.execute(tool.id, { userId: 'ada' }));
      expect([ending, shop.requests.length]).toEqual([[code, 'NOT_SENT', false], 1]);
    });

    it('while it waits for its turn', async () => {
      const account = await given();
      const { tenant, client, credentialId } = account;
      const shop = upstream.endpoint();
      const rateLimit = { requests: 10, perSeconds: 1 };
      const tool = await tenant.tool({ method: 'POST', url: shop.url, credentialId, once, rateLimit });
      const holder = new pg.Client(installation.databaseUrl);
      await holder.connect();
      await holder.query('BEGIN; LOCK rate_turns');
      const running = client.tools.execute(tool.id, { userId: 'ada' });
      try {
        await eventually(async () =>
          expect((await client.logs.list({ status: 'RUNNING' })).results).toHaveLength(1),
        );
        await takeAway(account);
      } finally {
        await holder.end();
      }
      expect([await endingOf(client, running), shop.requests.length]).toEqual([[code, 'NOT_SENT', false], 0]);
    });

    it("during an MCP server's handshake", async () => {
      const account = await given();
      const { client, credentialId } = account;
      const server = scriptedServer(upstream);
      const { id } = await client.mcpServers.create({ name: 'Desk', url: server.url, credentialId });
      const toolId = (await client.mcpServers.sync(id, { userId: 'ada' })).tools[0]!.id!;
      await client.tools.update(toolId, { once });
      server.guard = async ({ body }) => void (body.includes('"initialize"') && (await takeAway(account)));
      const ending = await endingOf(client, client.tools.execute(toolId, { userId: 'ada' }));
      expect([ending, server.calls()]).toEqual([[code, 'NOT_SENT', false], []]);
    });
  });
});
