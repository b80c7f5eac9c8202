import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { DatabaseProxy } from '../support/database-proxy.js';
import { eventually } from '../support/eventually.js';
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
});
