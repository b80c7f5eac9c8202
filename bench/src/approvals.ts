import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { findFreePort } from '../../test/support/private-postgres.js';
import {
  callsPerSecond,
  defineContact,
  interleave,
  latencyMs,
  ratio,
  report,
  send,
  type Target,
} from './measure.js';
import type { Rig, Server, Service } from './rig.js';

const TURNS = 21;
const POST = { method: 'POST', body: '{"id":"{id}"}' };
const CALLERS = 16;

/** What business keys, waiting runs and webhooks cost. */
export async function approvals(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  for (const database of ['postgres', 'embedded'] as const)
    await businessKeys(await rig.startToolyard(database), upstream);
  await waitingList(rig, upstream);
  await deadReceivers(rig, upstream);
}

async function businessKeys(service: Service, upstream: Server): Promise<void> {
  const subjects = {
    plain: await defineContact(service, upstream.url, POST),
    // The run's id makes each call's key a new one, at the cost of any other.
    keyed: await defineContact(service, upstream.url, { ...POST, once: { key: 'pay:{id}:{$runId}' } }),
  };
  const rate = await interleave(subjects, (target) => callsPerSecond(target, 64, 1), TURNS);
  report(
    `A POST tool with \`once\`, on ${service.databaseUrl ? 'PostgreSQL' : 'the embedded database'}`,
    '0.8× one without',
    ratio(rate.keyed, rate.plain, 'a second'),
    rate.keyed >= 0.8 * rate.plain,
  );
}

async function waitingList(rig: Rig, upstream: Server): Promise<void> {
  const services = { few: await fill(rig, upstream, 1000), many: await fill(rig, upstream, 10_000) };
  const reads = {
    'The list of waiting runs': () => 'logs?status=AWAITING_APPROVAL&limit=100',
    'One of them, with its identical runs': (runId: string) => `logs/${runId}`,
  };
  for (const [what, pathOf] of Object.entries(reads)) {
    const time = await interleave(services, ({ url, runId }) =>
      latencyMs({ url: `${url}/public/v1/${pathOf(runId)}`, expects: 'AWAITING_APPROVAL' }, 100),
    );
    report(
      `${what}: 10,000 waiting against 1,000`,
      'under 2×',
      ratio(time.many, time.few, 'ms'),
      time.many < 2 * time.few,
    );
  }
}

async function fill(rig: Rig, upstream: Server, count: number): Promise<Service & { runId: string }> {
  const service = await rig.startToolyard('postgres');
  const { url } = await defineContact(service, upstream.url, { ...POST, approval: {} });
  let made = 0;
  await Promise.all(
    Array.from({ length: CALLERS }, async () => {
      while (made < count)
        await send({ url, body: { arguments: { id: `${made++}` } }, expects: 'AWAITING_APPROVAL' });
    }),
  );
  return { ...service, runId: (await service.client.logs.list({ limit: 1 })).results[0]?.id as string };
}

async function deadReceivers(rig: Rig, upstream: Server): Promise<void> {
  const silent = createServer(() => undefined);
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  const ports = { refuses: await findFreePort(), 'never answers': (silent.address() as AddressInfo).port };
  const subjects: Record<string, Target> = {
    none: await defineContact(await rig.startToolyard('postgres'), upstream.url, POST),
  };
  for (const [name, port] of Object.entries(ports)) {
    const service = await rig.startToolyard('postgres');
    subjects[name] = await defineContact(service, upstream.url, POST);
    await service.client.webhooks.create({ url: `http://127.0.0.1:${port}`, events: ['run.succeeded'] });
  }
  const rate = await interleave(subjects, (target) => callsPerSecond(target, 64, 1), TURNS);
  for (const name of Object.keys(ports)) {
    const [value = 0, base = 0] = [rate[name], rate.none];
    report(
      `Calls with a webhook whose receiver ${name}, against none`,
      'the same',
      ratio(value, base, 'a second'),
      value >= 0.95 * base,
    );
  }
  silent.close().closeAllConnections();
}
