import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, report, send, timeMs } from './measure.js';
import type { Rig, Service } from './rig.js';

const CALLS = Number(process.env.BENCH_CALLS ?? 1600);
const CALLERS = 8;
const ARGUMENT_BYTES = 80_000;
const MAX_WAL_MIB = 256;

/** What the embedded database keeps on disk under large calls, and how long its upkeep holds calls up. Linux only. */
export async function disk(rig: Rig): Promise<void> {
  const [upstream, service] = [await rig.startScript('upstream'), await rig.startToolyard('embedded')];
  const { id } = await service.client.tools.create({
    name: 'note',
    method: 'POST',
    url: `${upstream.url}/contacts/42`,
    body: '{"text":"{text}"}',
    arguments: [{ name: 'text', dataType: 'STRING' }],
  });
  const wal = join(dataDirOf(service), 'database', 'pg_wal');
  const times: number[] = [];
  let [started, peakMiB] = [0, 0];
  const caller = async (): Promise<void> => {
    while (started++ < CALLS) {
      // Random text, because the database would compress anything else.
      const body = { arguments: { text: randomBytes(ARGUMENT_BYTES * 0.75).toString('base64') } };
      const target = { url: `${service.url}/public/v1/tools/${id}/execute`, body, expects: 'SUCCESS' };
      times.push(await timeMs(() => send(target)));
      peakMiB = Math.max(peakMiB, sizeMiB(wal));
    }
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));

  // Readiness checks write nothing, and wait for a vacuum just as a call would.
  let longestIdleMs = 0;
  for (const end = performance.now() + 60_000; performance.now() < end; await sleep(50)) {
    const tookMs = await timeMs(() => send({ url: `${service.url}/health/ready`, expects: 'ok' }));
    longestIdleMs = Math.max(longestIdleMs, tookMs);
  }
  const idleMiB = sizeMiB(wal);

  const limit = `${MAX_WAL_MIB} MiB`;
  const load = `${CALLS.toLocaleString('en')} calls with 80 kB arguments`;
  report(`Peak WAL in ${load}`, limit, `${peakMiB.toFixed(0)} MiB`, peakMiB <= MAX_WAL_MIB);
  report('WAL after an idle minute', limit, `${idleMiB.toFixed(0)} MiB`, idleMiB <= MAX_WAL_MIB);
  const longestMs = times.reduce((longest, each) => Math.max(longest, each));
  report('Median and longest call', '', `${median(times).toFixed(0)} and ${longestMs.toFixed(0)} ms`);
  report('Longest wait in the idle minute', '', `${longestIdleMs.toFixed(0)} ms`);
}

function dataDirOf({ pid }: Service): string {
  const prefix = 'TOOLYARD_DATA_DIR=';
  const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  return (variables.find((variable) => variable.startsWith(prefix)) as string).slice(prefix.length);
}

function sizeMiB(folder: string): number {
  // A checkpoint may rename a file between the listing and the look at it.
  const sizes = readdirSync(folder).map(
    (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
  );
  return sizes.reduce((sum, size) => sum + size, 0) / 2 ** 20;
}
