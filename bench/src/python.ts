import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  callsPerSecond,
  defineContact,
  interleave,
  median,
  ratio,
  report,
  send,
  type Target,
  timeMs,
} from './measure.js';
import { memoryMiB, type Rig, type Service } from './rig.js';

const CODE = 'import os\ndef add(a: int, b: int):\n    return {"sum": a + b, "for": os.getenv("WHO", "")}\n';

const SESSIONS = 50;
const SESSION_INTERVAL_MS = 200;

/** Needs `requests` in the host's Python, for the baseline, and a package index to install it from. */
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

  // Another environment needs another worker. Calls that follow each other at once find no spare.
  let workers = 0;
  const cold = (): Promise<void> =>
    send({ ...warm, body: { ...warm.body, environment: { WHO: `${workers++}` } } });
  const baseline = (): unknown =>
    execFileSync(process.env.TOOLYARD_PYTHON ?? 'python3', ['-c', 'import requests']);
  const start = await interleave({ cold, baseline }, timeMs);
  const rate = await interleave<'post' | 'warm', Target>({ post, warm }, callsPerSecond);
  // The workers are children of the fork server.
  const idle = Math.max(
    ...childrenOf(service.pid)
      .flatMap(childrenOf)
      .map((pid) => memoryMiB(pid)),
  );
  const small = await firstCallsMs(service, 'small', CODE, []);
  const heavy = await firstCallsMs(service, 'heavy', `import requests\n${CODE}`, ['requests']);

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
  report(
    "A session's first Python call, at five new sessions a second",
    'under 10 ms more than a warm call',
    describe(small),
    small.first - small.warm < 10,
  );
  report('The same where the module imports `requests`', 'none', describe(heavy));
}

interface CallTimes {
  first: number;
  warm: number;
}

/** The medians of each new session's first call and of its second. */
async function firstCallsMs(
  { client, url }: Service,
  name: string,
  content: string,
  requirements: string[],
): Promise<CallTimes> {
  const files = [{ name: 'maths.py', content }];
  const module = await client.modules.create({
    name,
    files,
    requirements,
    tools: [{ function: 'add', name }],
  });
  while ((await client.modules.get(module.id)).build.status === 'INSTALLING') await sleep(200);
  const agent = await client.agents.create({ name });
  await client.connections.create({ agentId: agent.id, toolId: module.tools[0]?.id });
  const [first, warm]: [number[], number[]] = [[], []];
  while (first.length < SESSIONS) {
    const interval = sleep(SESSION_INTERVAL_MS);
    const session = await client.sessions.create({ agentId: agent.id });
    for (const [a, times] of [first, warm].entries()) {
      const calls = [
        { id: `call_${a}`, type: 'function', function: { name, arguments: `{"a":${a},"b":2}` } },
      ];
      const target = { url: `${url}/public/v1/sessions/${session.id}/tool-calls`, body: { calls } };
      times.push(await timeMs(() => send({ ...target, expects: `"sum":${a + 2}` })));
    }
    await interval;
  }
  return { first: median(first), warm: median(warm) };
}

function describe({ first, warm }: CallTimes): string {
  return `${(first - warm).toFixed(1)} ms more (${first.toFixed(1)} against ${warm.toFixed(1)} ms)`;
}

function childrenOf(pid: number): number[] {
  const parentOf = (other: string): string | undefined => {
    try {
      return /PPid:\s+(\d+)/.exec(readFileSync(`/proc/${other}/status`, 'utf8'))?.[1];
    } catch {
      return undefined; // The process has ended since it was listed.
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && parentOf(name) === `${pid}`)
    .map(Number);
}
