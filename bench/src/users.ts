import autocannon from 'autocannon';
import { API_KEY, type Rig, type Service, sql } from './rig.js';
import {
  callsPerSecond,
  defineContact,
  interleave,
  latencyMs,
  median,
  ratio,
  report,
  type Target,
  timeMs,
} from './measure.js';

const TURNS = 21;
const RUNS_EACH = 2;

interface Crowd {
  service: Service;
  shared: Target;
  own: Target;
}

/** Calls with users' grants, and what grows with the number of users. */
export async function users(rig: Rig): Promise<void> {
  const { url } = await rig.startScript('upstream');
  const [few, many] = [await gather(rig, url, 10_000), await gather(rig, url, 100_000)];

  const runs = { few: few.service, many: many.service };
  const listMs = await interleave(runs, (service) =>
    latencyMs({ url: `${service.url}/public/v1/logs?userId=u1`, expects: '"u1"' }, 100),
  );
  report(
    "A user's runs: 100,000 users against 10,000",
    'under 2×',
    ratio(listMs.many, listMs.few, 'ms'),
    listMs.many < 2 * listMs.few,
  );

  const rate = await interleave(
    { shared: few.shared, few: few.own, many: many.own },
    (target) => callsPerSecond(target, 64, 1),
    TURNS,
  );
  report(
    "Calls with 10,000 users' grants in turn",
    "0.8× a shared credential's",
    ratio(rate.few, rate.shared, 'a second'),
    rate.few >= 0.8 * rate.shared,
  );
  report(
    'The same with 100,000 users against 10,000',
    'the same',
    ratio(rate.many, rate.few, 'a second'),
    rate.many >= 0.9 * rate.few,
  );

  let next = 0;
  const eraseMs = await interleave(runs, async ({ client }) => {
    const times: number[] = [];
    while (times.length < 10) times.push(await timeMs(() => client.users.erase(`u${++next}`)));
    return median(times);
  });
  report(
    'Erasing a user: 100,000 users against 10,000',
    'under 2×',
    ratio(eraseMs.many, eraseMs.few, 'ms'),
    eraseMs.many < 2 * eraseMs.few,
  );
}

/** A service with this many users, each with a grant and a few runs. */
async function gather(rig: Rig, upstream: string, count: number): Promise<Crowd> {
  const service = await rig.startToolyard('postgres');
  const define = async (name: string, signIn: object): Promise<Target & { credentialId: number }> => {
    const { id: credentialId } = await service.client.credentials.create({
      name,
      type: 'BEARER',
      origins: [upstream],
      ...signIn,
    });
    return { ...(await defineContact(service, upstream, { name, credentialId })), credentialId };
  };
  const [shared, own] = [
    await define('shared', { token: 'a-shared-token' }),
    await define('own', { perUser: true }),
  ];

  const changes = (): Promise<object[]> => sql(service.databaseUrl, 'SELECT xmin::text FROM accounts');
  const before = JSON.stringify(await changes());
  let stored = 0;
  const { non2xx, errors } = await autocannon({
    url: service.url,
    connections: 16,
    amount: count,
    method: 'PUT',
    headers: { authorization: `Bearer ${API_KEY}`, 'content-type': 'application/json' },
    requests: [
      {
        setupRequest: (request) => ({
          ...request,
          path: `/public/v1/users/u${stored % count}/credentials/${own.credentialId}`,
          body: JSON.stringify({ token: `the-token-of-${stored++}` }),
        }),
      },
    ],
  });
  if (non2xx + errors > 0) throw new Error('Some grants were not stored');
  const isUntouched = before === JSON.stringify(await changes());
  report(
    `Storing ${count.toLocaleString('en')} grants`,
    "no write to the catalogue's lock row",
    isUntouched ? 'none' : 'written',
    isUntouched,
  );

  let called = 0;
  const target = { ...own, nextBody: () => ({ ...own.body, userId: `u${called++ % count}` }) };
  while (called < RUNS_EACH * count) await callsPerSecond(target, 64, 2);
  await sql(service.databaseUrl, 'VACUUM ANALYZE');
  // The load generator does the same work for both.
  return { service, shared: { ...shared, nextBody: () => ({ ...shared.body }) }, own: target };
}
