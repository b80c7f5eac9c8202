import { addTools } from './add-tools.js';
import { interleave, median, ratio, report, send, type Target, timeMs } from './measure.js';
import type { Rig, Server, Service } from './rig.js';

interface Catalogue extends Service {
  agentId: string;
  toolId: number;
  spareId: number;
  call: Target;
}

const SAMPLES = 30;
let count = 0;

/** Each makes one edit, and may return what undoes it. */
const EDITS: Record<string, (catalogue: Catalogue) => Promise<(() => Promise<unknown>) | undefined>> = {
  'Editing a connected tool': async ({ client, toolId }) =>
    void (await client.tools.update(toolId, { description: `${count++}` })),
  'Adding a connection': async ({ client, agentId, spareId }) => {
    const { id } = await client.connections.create({ agentId, toolId: spareId });
    return () => client.connections.delete(id);
  },
  'Creating a tool': async ({ client, url }) => {
    const { id } = await client.tools.create({ name: `new ${count++}`, method: 'GET', url });
    return () => client.tools.delete(id);
  },
  'Editing the agent': async ({ client, agentId }) =>
    void (await client.agents.update(agentId, { description: `${count++}` })),
};

/** What an edit and the call after it cost, for an agent that is connected to every tool of its account. */
export async function edits(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  const catalogues = { small: await fill(rig, upstream, 500), large: await fill(rig, upstream, 5000) };
  for (const [what, edit] of Object.entries(EDITS)) {
    const ms = await interleave(catalogues, async (catalogue) => {
      const times: number[] = [];
      while (times.length < SAMPLES) {
        let undo: Awaited<ReturnType<typeof edit>>;
        times.push(await timeMs(async () => ((undo = await edit(catalogue)), send(catalogue.call))));
        await undo?.();
        await send(catalogue.call);
      }
      return median(times);
    });
    report(
      `${what}, and the call after it: 5,000 tools against 500`,
      'under 2×',
      ratio(ms.large, ms.small, 'ms'),
      ms.large < 2 * ms.small,
    );
  }
}

async function fill(rig: Rig, upstream: Server, size: number): Promise<Catalogue> {
  const service = await rig.startToolyard('postgres');
  const { client, url } = service;
  await addTools(service, upstream, size + 1);
  const [spare, ...tools] = await client.tools.list().all();
  const { id: agentId } = await client.agents.create({ name: 'bench' });
  for (const { id: toolId } of tools) await client.connections.create({ agentId, toolId });
  const [tool] = tools;
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: tool?.callName } };
  const call = { url: `${url}/public/v1/agents/${agentId}/mcp`, body, expects: 'Ada Lovelace' };
  return { ...service, agentId, toolId: tool?.id as number, spareId: spare?.id as number, call };
}
