import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import {
  callsPerSecond,
  defineContact,
  interleave,
  ratio,
  report,
  send,
  type Target,
  timeMs,
} from './measure.js';
import { memoryMiB, type Rig } from './rig.js';

const CODE = 'import os\ndef add(a: int, b: int):\n    return {"sum": a + b, "for": os.getenv("WHO", "")}\n';

/** Needs `requests` in the host's Python, for the baseline. */
export async function python(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  const service = await rig.startToolyard('postgres');
  const post = await defineContact(service, upstream.url, { method: 'POST', body: '{"id":"{id}"}' });
  const { tools } = await service.client.modules.create({
    name: 'maths',
    files: [{ name: 'maths.py', content: CODE }],
    tools: [{ function: 'add' }],
  });
  const warm = {
    url: `${service.url}/public/v1/tools/${tools[0]?.id}/execute`,
    body: { arguments: { a: 1, b: 2 } },
    expects: '"sum":3',
  };

  // Another environment needs another worker.
  let workers = 0;
  const cold = (): Promise<void> =>
    send({ ...warm, body: { ...warm.body, environment: { WHO: `${workers++}` } } });
  const baseline = (): unknown =>
    execFileSync(process.env.TOOLYARD_PYTHON ?? 'python3', ['-c', 'import requests']);
  const start = await interleave({ cold, baseline }, timeMs);
  const rate = await interleave<'post' | 'warm', Target>({ post, warm }, callsPerSecond);
  const idle = Math.max(...childrenOf(service.pid).map((pid) => memoryMiB(pid)));

  report(
    'A warm Python call',
    '0.5× an HTTP POST tool',
    ratio(rate.warm, rate.post, 'a second'),
    rate.warm >= 0.5 * rate.post,
  );
  report(
    'A cold Python call',
    'at most 3× `python3 -c "import requests"`',
    ratio(start.cold, start.baseline, 'ms'),
    start.cold <= 3 * start.baseline,
  );
  report('An idle worker', 'at most 50 MiB', `${Math.round(idle)} MiB`, idle > 0 && idle <= 50);
}

function childrenOf(pid: number): number[] {
  const parentOf = (other: string): string | undefined =>
    /PPid:\s+(\d+)/.exec(readFileSync(`/proc/${other}/status`, 'utf8'))?.[1];
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && parentOf(name) === `${pid}`)
    .map(Number);
}
