import { callsPerSecond, defineContact, interleave, ratio, report, type Target } from './measure.js';
import type { Rig, Server } from './rig.js';
import { agentTargets } from './speed.js';
import { buildRelease, RELEASES } from '../../test/upgrade/releases.js';

const TURNS = 31;
const PATHS = { rest: 'REST `execute`', mcp: 'MCP `tools/call`, stateless' };

/** Calls a second, beside the latest release, or the commit that `BENCH_AGAINST` names. */
export async function release(rig: Rig): Promise<void> {
  const commit = (process.env.BENCH_AGAINST ?? RELEASES.at(-1)) as string;
  const upstream = await rig.startScript('upstream');
  const [now, released] = [
    await targetsOf(rig, upstream),
    await targetsOf(rig, upstream, await buildRelease(commit)),
  ];
  for (const path of ['rest', 'mcp'] as const) {
    // Many short turns, since the machine's speed drifts by more than the difference that is looked for.
    const subjects = { now: now[path], released: released[path] };
    for (const target of Object.values(subjects)) await callsPerSecond(target);
    const rate = await interleave(subjects, (target) => callsPerSecond(target, 64, 1), TURNS);
    report(
      PATHS[path],
      `0.9× \`${commit}\``,
      ratio(rate.now, rate.released, 'a second'),
      rate.now >= 0.9 * rate.released,
    );
  }
}

async function targetsOf(
  rig: Rig,
  upstream: Server,
  main?: string,
): Promise<Record<keyof typeof PATHS, Target>> {
  const service = await rig.startToolyard('postgres', main);
  const rest = await defineContact(service, upstream.url);
  return { rest, mcp: (await agentTargets(service, upstream, rest.toolId)).mcp };
}
