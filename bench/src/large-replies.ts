import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import { defineContact, latencyMs, median, report, send, timeMs } from './measure.js';
import { API_KEY, memoryMiB, type Rig } from './rig.js';

const CALLS = 150;
const CASES = [
  { name: 'filtered', responseFilter: 'items[0].name', isKeyed: false },
  { name: 'returned whole', responseFilter: null, isKeyed: false },
  { name: 'returned whole, with an `Idempotency-Key`', responseFilter: null, isKeyed: true },
];

/** Many large replies at once, with small calls of the same account beside them. */
export async function largeReplies(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  for (const { name, responseFilter, isKeyed } of CASES) {
    const service = await rig.startToolyard('postgres');
    const small = await defineContact(service, upstream.url);
    const large = await defineContact(service, `${upstream.url}/large`, {
      responseFilter,
      environment: [{ name: 'TOKEN', value: 'a-token-of-the-benchmark' }],
    });
    const idleMs = await latencyMs(small, 2000);
    const before = memoryMiB(service.pid);

    const start = performance.now();
    let isBusy = true;
    const calls = Promise.all(Array.from({ length: CALLS }, () => drain(large.url, isKeyed))).finally(
      () => (isBusy = false),
    );
    // This one also queues behind the arrival of the 150 requests and their new connections.
    const firstMs = await timeMs(() => send(small));
    const beside: number[] = [];
    while (isBusy) beside.push(await timeMs(() => send(small)));
    await calls;
    const seconds = (performance.now() - start) / 1000;

    const added = memoryMiB(service.pid, 'VmHWM') - before;
    const times = (ms: number): string => `${(ms / idleMs).toFixed(0)}×`;
    const p99 = beside.toSorted((a, b) => a - b)[Math.floor(beside.length * 0.99)] as number;
    const slowest = Math.max(...beside);
    report(
      `${CALLS} replies of 9 MB at once, ${name}`,
      'all answered, under 600 MiB more',
      `${Math.round(added)} MiB more; ${seconds.toFixed(0)} s`,
      added < 600,
    );
    report(
      'A small call beside them',
      'under 100× its idle latency',
      `median ${times(median(beside))}, 99th percentile ${times(p99)}, slowest of ${beside.length} ${times(slowest)} (idle ${idleMs.toFixed(2)} ms)`,
      slowest < 100 * idleMs,
    );
    report(
      'The small call that arrives with them',
      'under 100× its idle latency',
      times(firstMs),
      firstMs < 100 * idleMs,
    );
  }
}

/** Checks the start of the answer and drops the rest, so that this process stays free to time the small calls. */
async function drain(url: string, isKeyed: boolean): Promise<void> {
  const { body } = await request(url, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${API_KEY}`,
      'content-type': 'application/json',
      ...(isKeyed && { 'idempotency-key': randomUUID() }),
    },
    body: '{"arguments":{"id":"42"}}',
  });
  let start = '';
  for await (const chunk of body as AsyncIterable<Buffer>)
    if (start.length < 500) start += chunk.toString('utf8', 0, 500);
  if (!start.includes('"SUCCESS"') || !start.includes('Ada Lovelace'))
    throw new Error(`A wrong reply: ${start}`);
}
