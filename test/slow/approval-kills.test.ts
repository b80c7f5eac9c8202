import { expect, it } from '@jest/globals';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import type { Schemas, Toolyard, ToolyardError } from '../../sdk/src/index.js';
import { eventually } from '../support/eventually.js';
import { ONCE, refundAt } from '../support/refunds.js';
import { seeded } from '../support/seeded.js';
import { POSTGRES, useInstallations } from '../support/service.js';
import { call } from '../support/tenant.js';
import { useUpstream } from '../support/upstream.js';

const install = useInstallations();
const upstream = useUpstream();
const KILLS = 10;
const when = 'amount > `100`';

it('through calls, decisions, edits, expiries and kills, only what was approved is sent, and each key once', async () => {
  const random = seeded(14);
  const installation = await install();
  // The embedded database has one process. On PostgreSQL there are two replicas.
  const services = [await installation.start(), ...(POSTGRES ? [await installation.start()] : [])];
  const tenant = await services[0]!.newTenant();
  const anyClient = (key = tenant.apiKey) => services[random(services.length)]!.client(key);

  const declined = new Set<unknown>();
  const shop = upstream.endpoint(async ({ headers }, response) => {
    const status = [422, 500][random(12)] ?? 200;
    if (status === 422) declined.add(headers['idempotency-key']);
    await sleep(random(150));
    return response.writeHead(status).end();
  });
  const receiver = upstream.endpoint((_, response) => response.writeHead(random(20) ? 204 : 500).end());
  const webhook = await tenant.client.webhooks.create({
    url: receiver.url,
    events: ['run.awaiting_approval', 'run.succeeded', 'run.failed'],
  });
  const headers = [{ key: 'Idempotency-Key', value: '{$runId}' }];
  const tool = await tenant.tool({
    ...refundAt(shop.url),
    headers,
    once: ONCE,
    approval: { when, expiresInSeconds: 3 },
  });
  const { id: agentId } = await tenant.agent([tool]);
  const { key: approverKey } = await tenant.client.apiKeys.create({ name: 'Desk', role: 'APPROVER' });

  let [calls, isStopped, isRestarting] = [0, false, false];
  const answered = new Set<string>();
  const seen = new Map<string, Schemas['LogDetail']>();
  const counted: [id: string, approved: boolean][] = [];
  const surprises: unknown[] = [];
  const repeat = async (work: () => Promise<unknown>, pauseMs: number) => {
    while (!isStopped) {
      await work().catch(
        (error: ToolyardError) => error.status === 0 || error.status === 409 || surprises.push(error),
      );
      // A full load would take the cores from the replica that is starting.
      await sleep(random(isRestarting ? 10 * pauseMs : pauseMs));
    }
  };
  const makeCall = async () => {
    // Orders come up again and again for a while, so that calls compete for their keys.
    const values = {
      orderId: Math.floor(calls++ / 3) + random(6),
      amount: random(3) ? 101 + random(900) : random(101),
    };
    const [client, way] = [anyClient(), random(3)];
    const run =
      way === 0
        ? (await call(await client.startSession({ agentId }), 'refund', values)).run
        : await client.tools.execute(tool.id, { arguments: values, async: way === 1 });
    answered.add(run.id);
  };
  const decide = async (client: Toolyard, id: string) => {
    const approved = random(4) > 0;
    await client.logs[approved ? 'approve' : 'reject'](id);
    counted.push([id, approved]);
  };
  const review = async () => {
    const { results } = await anyClient(approverKey).logs.list({ status: 'AWAITING_APPROVAL', limit: 5 });
    const { id } = results[random(5)] ?? {};
    if (!id) return;
    const shown = await anyClient(approverKey).logs.get(id);
    if (shown.status === 'AWAITING_APPROVAL') seen.set(id, shown);
    if (seen.has(id))
      await Promise.all([decide(anyClient(approverKey), id), decide(anyClient(approverKey), id)]);
  };
  const edit = () =>
    anyClient().tools.update(
      tool.id,
      random(8) ? { url: `${shop.url}/v${random(3)}`, status: 'ACTIVE' } : { status: 'PAUSED' },
    );
  const actors = [
    ...[1, 2, 3, 4].map(() => repeat(makeCall, 200)),
    ...[1, 2, 3].map(() => repeat(review, 200)),
    repeat(edit, 800),
  ];
  for (let kill = 0; kill < KILLS; kill++) {
    const after = shop.requests.length + 5 + random(15);
    await eventually(() => expect(shop.requests.length).toBeGreaterThan(after), 60_000);
    await sleep(random(30));
    const victim = random(services.length);
    await services[victim]!.stop('SIGKILL');
    isRestarting = true;
    services[victim] = await installation.start();
    isRestarting = false;
  }
  isStopped = true;
  await Promise.all(actors);
  expect(surprises).toEqual([]);

  // A run whose process died is closed a minute after its time limit. This saves the test that wait.
  await Promise.all(services.map((service) => service.stop()));
  await installation.sql(`UPDATE runs SET expires_at = now() WHERE status = 'RUNNING'`);
  const client = (await installation.start()).client(tenant.apiKey);
  await eventually(async () => {
    for (const status of ['QUEUED', 'AWAITING_APPROVAL', 'RUNNING'] as const)
      expect((await client.logs.list({ status })).results).toEqual([]);
    expect(
      (await client.webhooks.deliveries(webhook.id, { status: 'PENDING' })).results.filter(
        ({ attempts }) => attempts.length < 2,
      ),
    ).toEqual([]);
  }, 90_000);
  for (const { id } of await client.webhooks.deliveries(webhook.id, { status: 'PENDING' }).all())
    await client.webhooks.resend(webhook.id, id);
  const log = new Map((await client.logs.list({ limit: 1000 }).all()).map((run) => [run.id, run]));

  // What the shop received is what the log has, was approved as it was shown, and paid no order twice.
  const paid: unknown[] = [];
  for (const { path, body, headers } of shop.requests) {
    const id = headers['idempotency-key'] as string;
    const { order, amount } = JSON.parse(body);
    expect(log.get(id)).toMatchObject({ decision: amount > 100 ? { approved: true, by: 'Desk' } : null });
    if (amount > 100) expect(seen.get(id)!.request).toMatchObject({ url: shop.url + path, body });
    expect([null, 'http_error', 'interrupted']).toContain(log.get(id)!.errorCode);
    if (!declined.has(id)) paid.push(order);
  }
  const sentIds = shop.requests.map(({ headers }) => headers['idempotency-key']);
  expect([paid.length, sentIds.length]).toEqual([new Set(paid).size, new Set(sentIds).size]);
  expect([...log.values()].filter(({ id, status }) => status === 'SUCCESS' && !sentIds.includes(id))).toEqual(
    [],
  );

  // Every answered call and every decision that counted has its row, and no run has two decisions.
  expect([...answered].filter((id) => !log.has(id))).toEqual([]);
  expect(counted.map(([id]) => [id, log.get(id)!.decision?.approved])).toEqual(counted);
  expect(new Set(counted.map(([id]) => id)).size).toBe(counted.length);

  // Each wait and each outcome has its webhook, under one id however often it was sent.
  const verifier = new Webhook(webhook.secret);
  const messages = new Map(
    receiver.requests.map(({ body, headers }) => [
      headers['webhook-id'],
      verifier.verify(body, headers as never),
    ]),
  );
  const told = ([...messages.values()] as { type: string; data: Schemas['LogDetail'] }[]).map(
    ({ type, data }) => `${data.id} ${type} ${data.errorCode}`,
  );
  const due = [...log.values()].flatMap(({ id, approval, errorCode }) => [
    ...(approval ? [`${id} run.awaiting_approval null`] : []),
    `${id} ${errorCode ? 'run.failed' : 'run.succeeded'} ${errorCode}`,
  ]);
  expect(told.sort()).toEqual(due.sort());

  const endings = [...log.values()].map(
    ({ errorCode, decision }) => `${decision ? 'decided ' : ''}${errorCode}`,
  );
  for (const ending of [
    'null',
    'decided null',
    'decided rejected',
    'decided tool_changed',
    'expired',
    'duplicate_call',
    'interrupted',
  ])
    expect(endings.map((each) => each.replace('decided interrupted', 'interrupted'))).toContain(ending);
}, 400_000);
