import { callsPerSecond, defineContact, interleave, ratio, report, type Target } from './measure.js';
import type { Rig, Server } from './rig.js';
import { agentTargets } from './speed.js';
import { buildRelease, RELEASES } from '../../test/upgrade/releases.js';

const PATHS = { rest: 'REST `execute`', mcp: 'MCP `tools/call`, stateless' };

/** Calls a second, beside the latest release. */
export async function release(rig: Rig): Promise<void> {
  const commit = RELEASES.at(-1) as string;
  const upstream = await rig.startScript('upstream');
  const [now, released] = [
    await targetsOf(rig, upstream),
    await targetsOf(rig, upstream, await buildRelease(commit)),
  ];
  for (const path of ['rest', 'mcp'] as const) {
    const rate = await interleave({ now: now[path], released: released[path] }, callsPerSecond);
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
