import type { Schemas } from '../../sdk/src/index.js';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { report, timeMs } from './measure.js';
import { memoryMiB, Rig } from './rig.js';

const AT_ONCE = 20;
const SIZE = 10 * 2 ** 20;
// The same as for large replies.
const BUDGET_MIB = 600;

/** Twenty files of the largest size at once, on each of their ways in and out. */
export async function files(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  const content = new Blob([randomBytes(SIZE)]);
  for (const database of ['postgres', 'embedded'] as const) {
    const { client, pid } = await rig.startToolyard(database);
    const define = async (fields: Omit<Schemas['CreateTool'], 'name'>): Promise<number> =>
      (await client.tools.create({ name: 'file', timeoutMs: 300_000, ...fields })).id;
    const sending = { url: `${upstream.url}/sink`, arguments: [{ name: 'file', dataType: 'FILE' as const }] };
    const [get, put, embed] = [
      await define({ url: `${upstream.url}/file` }),
      await define({ ...sending, body: '{file}' }),
      await define({ ...sending, body: '["{file}"]' }),
    ];
    const handles: string[] = [];
    const send = async (toolId: number, index: number): Promise<number> =>
      Number((await client.tools.execute(toolId, { arguments: { file: handles[index] } })).output);
    /** Each gives the number of bytes that arrived. */
    const ways: Record<string, (index: number) => Promise<number | undefined>> = {
      uploaded: async () => {
        const { id, size } = await client.files.upload(content);
        return handles.push(id) && size;
      },
      'sent as bodies': (index) => send(put, index),
      'sent as base64': (index) => send(embed, index),
      downloaded: async (index) =>
        (await (await client.files.download(handles[index] as string)).blob()).size,
      'returned by a tool': async () => (await client.tools.execute(get)).file?.size,
    };

    const before = memoryMiB(pid);
    for (const [name, way] of Object.entries(ways)) {
      // This resets the peak.
      writeFileSync(`/proc/${pid}/clear_refs`, '5');
      const ms = await timeMs(async () => {
        const sizes = await Promise.all(Array.from({ length: AT_ONCE }, (_, index) => way(index)));
        if (!sizes.every((size = 0) => size >= SIZE)) throw new Error(`Files were not ${name} whole`);
      });
      const added = memoryMiB(pid, 'VmHWM') - before;
      report(
        `${AT_ONCE} files of 10 MiB ${name}, ${database}`,
        `under ${BUDGET_MIB} MiB more`,
        `${Math.round(added)} MiB more; ${(ms / 1000).toFixed(1)} s`,
        added < BUDGET_MIB,
      );
    }
  }
}
