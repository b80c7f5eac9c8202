import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import type { Schemas, Toolyard, ToolyardError } from '@toolyard/sdk';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { hasPython } from '../sandbox/python.js';
import { DatabaseProxy } from '../support/database-proxy.js';
import { eventually } from '../support/eventually.js';
import { scriptedServer } from '../support/mcp-servers.js';
import { readPlainText } from '../support/plain-text.js';
import { pythonTool } from '../support/python-tool.js';
import { ONCE } from '../support/refunds.js';
import { seeded } from '../support/seeded.js';
import { describeOnPostgres, type Installation, type Service, useInstallations } from '../support/service.js';
import { call, number, type Tenant, text } from '../support/tenant.js';
import { useUpstream } from '../support/upstream.js';

const install = useInstallations();
const upstream = useUpstream();

const ROUNDS = 1;
const REFUND_ALL = `def f(ctx, orders: list, note: str):
    for order in orders:
        try:
            ctx.call_tool("refund", orderId=order, amount=5, note=note)
        except ctx.ToolError:
            pass
`;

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

  type TakeAway = (account: Awaited<ReturnType<typeof given>>) => Promise<unknown>;
  describe.each<[string, string, TakeAway]>([
    ['its user is erased', 'tool_unavailable', ({ other }) => other.users.erase('ada')],
    [
      'its grant is removed',
      'consent_required',
      ({ other, credentialId }) => other.users.deleteGrant('ada', credentialId),
    ],
    [
      'its grant is replaced',
      'tool_unavailable',
      ({ other, credentialId }) => other.users.putGrant('ada', credentialId, { token: 'of-another-account' }),
    ],
  ])('a call that has started is not sent, and frees its key, if %s', (_, code, takeAway) => {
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

  it("through kills and outages, each key is sent once, with its user's grant while that lasts, and as reported", async () => {
    const random = seeded(7);
    const pick = <T>(items: T[]) => items[random(items.length)]!;
    const tenant = await services[0]!.newTenant();
    const any = () => pick(services).client(tenant.apiKey);

    const declined = new Set<unknown>();
    const shop = upstream.endpoint(async ({ headers, body }, response) => {
      const status = [422, 500][random(12)] ?? 200;
      if (status === 422) declined.add(headers['x-run']);
      await sleep(random(150));
      return response.writeHead(status).end(body);
    });
    const credentialId = await perUser(tenant);
    const bodyOf = (version: number) =>
      `{"order": {orderId}, "amount": {amount}, "note": {note}, "user": {$userId}, "version": ${version}}`;
    const refund = await tenant.tool({
      ...{ name: 'refund', method: 'POST', url: shop.url, body: bodyOf(0), credentialId, once: ONCE },
      headers: [{ key: 'X-Run', value: '{$runId}' }],
      arguments: [number('orderId'), number('amount'), text('note')],
      approval: { when: 'amount > `100`' },
    });
    const outer = hasPython ? [await pythonTool(tenant, 'refund_all', REFUND_ALL, [refund])] : [];
    const { id: agentId } = await tenant.agent([refund, ...outer]);
    const config = await tenant.client.config.get();

    let [calls, serial, refusals, isStopped] = [0, 0, 0, false];
    const surprises: unknown[] = [];
    const reports: Pick<Schemas['Run'], 'id' | 'status' | 'error'>[] = [];
    const unsentNotes = new Set<string>();
    /** When the removal of each token and the erasure of each user were answered. */
    const goneAt = new Map<string, number>();
    const tokens = new Map<string, string>();

    const isOutage = ({ status }: ToolyardError) => status === 0 || status === 503;
    const repeat = async (work: () => Promise<unknown>, pauseMs: number) => {
      while (!isStopped) {
        await work().catch((error: ToolyardError) => {
          if (error.status === 503) refusals++;
          if (!isOutage(error) && error.status !== 404 && error.status !== 409) surprises.push(error);
        });
        await sleep(random(pauseMs));
      }
    };
    /** Repeats a write until it is answered. A 404 says that an earlier try has done it. */
    const insist = (work: (client: Toolyard) => Promise<unknown>) =>
      eventually(() =>
        work(any()).catch((error: ToolyardError) => {
          if (isOutage(error) || error.status === 409) throw error;
          if (error.status !== 404) surprises.push(error);
        }),
      );
    const give = async (userId: string) => {
      const token = `token-${++serial}-of-${userId}`;
      await insist((client) => client.users.putGrant(userId, credentialId, { token }));
      tokens.set(userId, token);
    };
    const users = ['USER0X', 'USER1X', 'USER2X', 'USER3X'];
    await Promise.all(users.map(give));
    const erased: string[] = [];

    const makeCall = async () => {
      const [client, userId, way] = [any(), pick(users), random(hasPython ? 4 : 3)];
      // Orders come up again and again for a while, so that calls compete for their keys.
      const order = () => Math.floor(calls++ / 2) + random(6);
      const note = `${userId} ${++serial}`;
      const values = { orderId: order(), amount: random(3) ? 500 : 5, note };
      const inSession = async (name: string, given: object) =>
        (await call(await client.startSession({ agentId, userId }), name, given)).run;
      try {
        if (way === 3) await inSession('refund_all', { orders: [order(), order(), order()], note });
        else if (way === 2) reports.push(await inSession('refund', values));
        else
          reports.push(
            await client.tools.execute(refund.id, { userId, arguments: values, async: way === 1 }),
          );
      } catch (error) {
        if ((error as ToolyardError).details?.reason === 'not_sent') unsentNotes.add(note);
        throw error;
      }
    };
    const approve = async () => {
      const { results } = await any().logs.list({ status: 'AWAITING_APPROVAL', limit: 5 });
      if (results.length === 0) return;
      const { id } = pick(results);
      await Promise.all([any(), any()].map(async ({ logs }) => reports.push(await logs.approve(id))));
    };
    const cancel = async () => {
      const id = shop.requests.at(-1)?.headers['x-run'] as string | undefined;
      if (id) reports.push(await any().logs.cancel(id));
    };
    const forget = async () => {
      const place = random(users.length);
      const userId = users[place]!;
      if (random(2)) {
        await insist((client) => client.users.deleteGrant(userId, credentialId));
        goneAt.set(tokens.get(userId)!, Date.now());
        return give(userId);
      }
      await insist((client) => client.users.erase(userId));
      goneAt.set(userId, Date.now());
      erased.push(userId);
      await give((users[place] = `USER${++serial}X`));
    };
    const edit = async () => {
      config.tools!.find(({ callName }) => callName === 'refund')!.body = bodyOf(++serial);
      await any().config.apply({ config });
      if (random(3)) await any().changes.revert((await any().changes.list()).results[0]!.id, { batch: true });
    };
    const actors = [
      ...[1, 2, 3, 4].map(() => repeat(makeCall, 100)),
      ...[1, 2].map(() => repeat(approve, 100)),
      ...[repeat(cancel, 600), repeat(forget, 400), repeat(edit, 1500)],
    ];
    const goOn = async () => {
      const [sent, gone] = [shop.requests.length + 10 + random(10), erased.length];
      await eventually(
        () => expect([shop.requests.length > sent, erased.length > gone]).toEqual([true, true]),
        60_000,
      );
    };
    // This saves the test the ten seconds for which a lease outlasts a holder that could not free it.
    const lapse = () => installation.sql('UPDATE leases SET expires_at = now()');
    try {
      for (let round = 0; round < ROUNDS; round++) {
        await goOn();
        const enough = refusals + 10;
        await proxy.downDuring(() => eventually(() => expect(refusals).toBeGreaterThan(enough)));
        await lapse();
        await goOn();
        // An approval is committed, and its replica does not learn that.
        await proxy.loseReplyTo('decision = $3::jsonb', 'COMMIT');
        await goOn();
        await services[round % 2]!.stop('SIGKILL');
        await lapse();
        services[round % 2] = await start();
      }
      await goOn();
    } finally {
      isStopped = true;
      await Promise.all(actors);
    }
    expect(surprises).toEqual([]);

    // A call that named a user just after their erasure has made a new one. What the first left would still show.
    for (const userId of erased) await insist((client) => client.users.erase(userId));
    const client = any();
    await eventually(async () => {
      expect(await installation.sql('SELECT FROM users WHERE user_id IS NULL')).toEqual([]);
      expect((await client.logs.list({ status: 'QUEUED' })).results).toEqual([]);
    });
    const log = new Map<unknown, Schemas['LogDetail']>();
    for (const { id } of await client.logs.list({ toolId: refund.id, limit: 1000 }).all())
      log.set(id, await client.logs.get(id));
    const sent = shop.requests.map(({ headers, body }) => ({
      ...(JSON.parse(body) as { order: number; amount: number; note: string; user: string }),
      id: headers['x-run'] as string,
      token: headers.authorization!.replace('Bearer ', ''),
    }));
    const paid = sent.filter(({ id }) => !declined.has(id));
    const sentIds = new Set(sent.map(({ id }) => id));
    // A request that is on its way cannot be called back, so what counts is when its run started.
    const startedAfter = (id: string, what: string) =>
      Date.parse(log.get(id)?.startedAt ?? '') > (goneAt.get(what) ?? Infinity);
    const told = [...reports, ...log.values()];
    const rows = (await readPlainText(installation)).split(/\n(?=\w+: )/);

    const broken = {
      sentTwice: sent.filter(({ id }, place) => sent.findIndex((each) => each.id === id) < place),
      paidTwice: paid.filter(({ order }, place) => paid.findIndex((each) => each.order === order) < place),
      unlogged: [...sent, ...reports].filter(({ id }) => !log.has(id)),
      unapproved: sent.filter(({ id, amount }) => amount > 100 && !log.get(id)?.decision?.approved),
      asAnother: sent.filter(({ token, user, note }) => !token.endsWith(user) || !note.startsWith(user)),
      tooLate: sent.filter(({ id, token, user }) => startedAfter(id, token) || startedAfter(id, user)),
      saidSent: told.filter(
        ({ id, status, error }) =>
          (status === 'SUCCESS' || error?.delivery === 'ANSWERED') && !sentIds.has(id),
      ),
      saidUnsent: [
        ...told.filter(({ id, error }) => error?.delivery === 'NOT_SENT' && sentIds.has(id)),
        ...sent.filter(({ note }) => unsentNotes.has(note)),
      ],
      leftBehind: rows.filter((row) => erased.some((userId) => row.includes(userId))),
    };
    expect(Object.entries(broken).flatMap(([name, [first]]) => (first ? { [name]: first } : []))).toEqual([]);

    const ways = sent.map(({ id }) => (log.get(id)!.decision ? 'approved' : log.get(id)!.trigger));
    expect(ways).toEqual(expect.arrayContaining(['approved', ...(hasPython ? ['TOOL'] : [])]));
    expect(rows.some((row) => row.includes(users[0]!))).toBe(true);
  });
});
