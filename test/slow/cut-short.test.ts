import { beforeAll, expect, it } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { Cipher } from '../../src/platform/secrets/cipher.js';
import { eventually } from '../support/eventually.js';
import { listed, scriptedServer } from '../support/mcp-servers.js';
import { readPlainText } from '../support/plain-text.js';
import { refundFixture } from '../support/refunds.js';
import {
  describeOnPostgres,
  ENCRYPTION_KEY,
  type Installation,
  MAIN,
  type Service,
  useInstallations,
} from '../support/service.js';
import { useUpstream } from '../support/upstream.js';

const install = useInstallations();
const upstream = useUpstream();

const NEW_KEY = { TOOLYARD_ENCRYPTION_KEY: Buffer.alloc(32, 9).toString('base64') };
const BOTH_KEYS = { ...NEW_KEY, TOOLYARD_PREVIOUS_ENCRYPTION_KEY: ENCRYPTION_KEY };
/** A user whose first revocation the provider neither carries out nor answers. */
const UNHEARD = 'MARK-unheard';
const HELD = `pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`;

/** Makes each write wait that meets one of these triggers, given as event and condition. */
async function holdAt(installation: Installation, places: [event: string, condition: string][]) {
  const holder = new pg.Client(installation.databaseUrl);
  await holder.on('error', () => undefined).connect();
  await holder.query(`
    SELECT pg_advisory_lock(-1);
    CREATE FUNCTION hold() RETURNS trigger AS $$
      BEGIN PERFORM pg_advisory_xact_lock_shared(-1); RETURN NULL; END $$ LANGUAGE plpgsql`);
  for (const [index, [event, condition]] of places.entries())
    await holder.query(
      `CREATE TRIGGER hold_${index} AFTER ${event} FOR EACH ROW WHEN (${condition}) EXECUTE FUNCTION hold()`,
    );
  return {
    reached: () =>
      eventually(async () =>
        expect((await holder.query(`SELECT FROM ${HELD}`)).rowCount).toBe(places.length),
      ),
    /** Cuts the connections that wait. */
    cut: () => holder.query(`SELECT pg_terminate_backend(pid, 10000) FROM ${HELD}`),
    /** A statement that still waits goes on, even if its process is dead. */
    async release() {
      await holder.query('SELECT pg_advisory_unlock(-1)');
      await holder.query('DROP FUNCTION hold CASCADE');
      await holder.end();
    },
  };
}

describeOnPostgres('work that is cut short', () => {
  let installation: Installation;
  let service: Service;

  beforeAll(async () => {
    installation = await install();
    service = await installation.start();
  });

  /** A user for each step of an erasure, and the write at which that step is held. */
  async function usersToErase(how: string) {
    const { tenant, client, tool, agent, ask } = await refundFixture(
      () => service,
      upstream,
    )({ approval: {} });
    const [tokens, revoked] = [new Set<string>(), new Set<string>()];
    let isHeard = false;
    const provider = upstream.endpoint(({ body }) => {
      if (body.includes(UNHEARD) && !isHeard) return void (isHeard = true);
      revoked.add(new URLSearchParams(body).get('token')!);
      return {};
    });
    const { id: credentialId } = await client.credentials.create({
      ...{ name: 'Own', type: 'OAUTH2', perUser: true, origins: [upstream.origin] },
      ...{ clientId: 'c', clientSecret: 's', tokenUrl: provider.url, revocationUrl: provider.url },
    });
    await client.tools.update(tool.id, { credentialId });
    const give = (userId: string) => {
      tokens.add(`token-${userId}`);
      return client.users.putGrant(userId, credentialId, { token: `token-${userId}` });
    };
    if (how === 'kill') await give(UNHEARD);
    const steps = [
      ['DELETE ON sessions', 'OLD.user_ref = $ref'],
      ['UPDATE ON runs', `OLD.user_ref = $ref AND NEW.status = 'CANCELLED'`],
      ['DELETE ON user_runs', 'OLD.user_ref = $ref'],
      ['UPDATE ON claims', `OLD.subject = 'user $ref'`],
      ['DELETE ON grants', 'OLD.user_ref = $ref'],
      ['DELETE ON files', 'OLD.user_ref = $ref'],
      ['DELETE ON users', 'OLD.ref = $ref'],
    ] as const;
    const users = await Promise.all(
      steps.map(async ([event, condition], index) => {
        const userId = `MARK-${how}-${index}`;
        await give(userId);
        const session = await client.startSession({ agentId: agent.id, userId });
        await session.userMessage(userId);
        await client.files.upload(new File([userId], userId), { userId });
        const values = { userId, arguments: { orderId: userId } };
        await client.logs.approve(
          (await client.tools.execute(tool.id, values, { idempotencyKey: userId })).id,
        );
        const { run: waiting } = await ask({ orderId: userId }, session);
        const [user] = await installation.sql(`SELECT ref FROM users WHERE user_id = '${userId}'`);
        const place: [string, string] = [event, condition.replace('$ref', `${user!.ref}`)];
        return { userId, waiting, place };
      }),
    );
    return { tenant, users, provider, tokens, revoked };
  }

  /** A server whose next sync changes a tool, adds one and connects both. It is held at its last write. */
  async function serverToSync() {
    const tenant = await service.newTenant();
    const server = scriptedServer(upstream);
    const { id } = await tenant.client.mcpServers.create({ name: 'Desk', url: server.url });
    await tenant.client.mcpServers.sync(id, {});
    const { id: agentId } = await tenant.agent();
    server.tools = [listed('act', { note: { type: 'string' } }), listed('more')];
    const client = () => service.client(tenant.apiKey);
    return {
      place: ['INSERT ON changes', `NEW.account_id = ${tenant.id}`] as [string, string],
      sync: () => client().mcpServers.sync(id, { connect: { agentId } }),
      read: () => Promise.all([client().config.get(), client().mcpServers.get(id), client().changes.list()]),
    };
  }

  /** Holds an erasure at each of its steps and a sync at its last, and ends them all there. */
  async function cutShort(how: string) {
    const [erasing, desk] = [await usersToErase(how), await serverToSync()];
    const { tenant, users, provider } = erasing;
    const before = await desk.read();
    const hold = await holdAt(installation, [...users.map(({ place }) => place), desk.place]);
    const answers = [...users.map(({ userId }) => tenant.client.users.erase(userId)), desk.sync()].map(
      (answer) => answer.catch(({ status }) => status),
    );
    await hold.reached();
    if (how === 'kill') {
      answers.push(tenant.client.users.erase(UNHEARD).catch(({ status }) => status));
      await eventually(() => expect(provider.requests.map(({ body }) => body).join()).toContain(UNHEARD));
    }
    await (how === 'cut' ? hold.cut() : service.stop('SIGKILL'));
    await hold.release();
    expect(await Promise.all(answers)).toEqual(answers.map(() => (how === 'cut' ? 503 : 0)));
    return { ...erasing, desk, before };
  }

  it('an erasure is finished from each of its steps, and a sync is undone', async () => {
    const all = [await cutShort('cut'), await cutShort('kill')];
    // This saves the test the ten seconds for which a lease outlasts its holder.
    await installation.sql('UPDATE leases SET expires_at = now()');
    service = await installation.start();

    for (const { desk, before } of all) {
      expect(await desk.read()).toEqual(before);
      expect((await desk.sync()).tools.map(({ change }) => change)).toEqual(['UPDATED', 'CREATED']);
      expect((await desk.read())[0].agents![0]!.connections).toHaveLength(2);
    }
    await eventually(async () => expect(await installation.sql('SELECT FROM users')).toEqual([]));
    const rows = (await readPlainText(installation)).split(/\n(?=\w+: )/);
    expect(rows.filter((row) => row.includes('MARK-'))).toEqual([]);
    for (const { tenant, users, tokens, revoked } of all) {
      const { logs } = service.client(tenant.apiKey);
      for (const { waiting } of users) expect((await logs.get(waiting.id)).status).toBe('CANCELLED');
      expect(revoked).toEqual(tokens);
    }
  });

  /** Runs a command until the database holds it, ends it there, and returns its exit code. */
  async function interrupt(target: Installation, how: string, args: string[], place: [string, string]) {
    const hold = await holdAt(target, [place]);
    const options = { cwd: target.dir, env: target.environment(BOTH_KEYS), stdio: 'ignore' } as const;
    const command = spawn(process.execPath, [MAIN, ...args], options);
    const exited = once(command, 'exit');
    await hold.reached();
    await (how === 'cut' ? hold.cut() : command.kill('SIGKILL'));
    const [code] = await exited;
    await hold.release();
    return code;
  }

  it('a restore leaves nothing, and can be repeated', async () => {
    const { execute } = await refundFixture(() => service, upstream)({ approval: {} });
    await execute();
    const [target, backup] = [await install(), join(installation.dir, 'backup.gz')];
    expect((await installation.run(['backup', backup])).code).toBe(0);
    const count = (each: Installation) =>
      each.sql(`SELECT (SELECT count(*) FROM accounts) AS accounts, (SELECT count(*) FROM runs) AS runs,
        (SELECT count(*) FROM changes) AS changes, (SELECT count(*) FROM installation) AS keys`);
    const empty = await count(target);

    // The rows are loaded by then, and the key is rotated. It is the step that ends the waiting runs.
    for (const how of ['cut', 'kill']) {
      const code = await interrupt(target, how, ['restore', backup], ['UPDATE ON approvals', 'true']);
      expect([code, await count(target)]).toEqual([how === 'cut' ? 1 : null, empty]);
    }
    expect((await target.run(['restore', backup], BOTH_KEYS)).code).toBe(0);
    expect(await count(target)).toEqual(await count(installation));
    expect(await target.sql('SELECT FROM approvals WHERE closed_at IS NULL')).toEqual([]);
  });

  it('a rotation leaves the data key under one key or the other, and can be repeated', async () => {
    const open = async (key: string) => {
      const [row] = await installation.sql('SELECT data_key FROM installation');
      return new Cipher(Buffer.from(key, 'base64')).open<string>(row!.data_key as string);
    };
    const dataKey = await open(ENCRYPTION_KEY);
    const rotate = (how: string) =>
      interrupt(installation, how, ['rotate-key'], ['UPDATE ON installation', 'true']);

    expect([await rotate('cut'), await open(ENCRYPTION_KEY)]).toEqual([1, dataKey]);
    await rotate('kill');
    expect((await installation.run(['rotate-key'], BOTH_KEYS)).code).toBe(0);
    expect(await open(NEW_KEY.TOOLYARD_ENCRYPTION_KEY)).toBe(dataKey);
  });
});

it('a generated key is rotated while the key of an earlier move is still set', async () => {
  const installation = await install({ postgres: '' });
  await (await installation.start()).stop();
  const moved = { ...BOTH_KEYS, TOOLYARD_ENCRYPTION_KEY: undefined };
  expect(await installation.run(['rotate-key'], moved)).toMatchObject({ code: 0 });
  expect(readdirSync(installation.dataDir).filter((name) => name.includes('.key'))).toEqual([
    'encryption.key',
  ]);
});
