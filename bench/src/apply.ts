import { setTimeout as sleep } from 'node:timers/promises';
import { type Schemas, Toolyard } from '../../sdk/src/index.js';
import { defineContact, median, ratio, report, send, type Target, timeMs } from './measure.js';
import type { Rig, Service } from './rig.js';

const ROUNDS = 3;
let edition = 0;

/** Tools of five arguments with a credential, all connected to one agent. No two tools share all their schemas. */
function catalogueOf(size: number): Schemas['Config'] {
  edition++;
  const tools = Array.from({ length: size }, (_, index): Schemas['ToolFile'] => ({
    callName: `update_record_${index}`,
    description: `Update record ${index}, edition ${edition}.`,
    method: 'POST',
    url: `https://crm.example.com/records${index}/{id}`,
    queryParams: [{ key: 'notify', value: '{notify}' }],
    body: '{"name": "{name}", "score": {score}, "note": "{note}"}',
    credential: 'CRM',
    arguments: [
      { name: 'id', description: 'Its id.' },
      { name: 'name', schema: { maxLength: 100 } },
      { name: 'score', dataType: 'NUMBER', schema: { maximum: edition * 10_000 + index } },
      { name: 'note', required: false },
      { name: 'notify', dataType: 'BOOLEAN', defaultValue: 'false' },
    ],
  }));
  return {
    credentials: [{ name: 'CRM', type: 'BEARER', origins: ['https://crm.example.com'], token: 'a-token' }],
    tools,
    agents: [
      {
        name: 'Support',
        connections: tools.map(({ callName }) => ({ tool: callName, access: 'BY_SEARCH' })),
      },
    ],
  };
}

async function newAccount({ client, url }: Service): Promise<Toolyard> {
  return new Toolyard({ baseUrl: url, apiKey: (await client.accounts.create({ name: 'bench' })).apiKey });
}

const STEPS = ['Creating', 'Updating', 'Finding no change in'] as const;

/** Times each of the steps, one after another, in an account of their own. */
async function timeSteps(service: Service, size: number): Promise<number[]> {
  const client = await newAccount(service);
  const time = (config: Schemas['Config'], expected: number): Promise<number> =>
    timeMs(async () => {
      const { changes } = await client.config.apply({ config });
      if (changes.length !== expected) throw new Error(`${changes.length} changes, and not ${expected}`);
    });
  return [
    await time(catalogueOf(size), 2 * size + 2),
    await time(catalogueOf(size), size),
    await time(await client.config.get(), 0),
  ];
}

/** How an apply grows with its catalogue, and what calls see of it. */
export async function apply(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  for (const database of ['postgres', 'embedded'] as const) {
    const service = await rig.startToolyard(database);
    const where = database === 'postgres' ? 'on PostgreSQL' : 'on the embedded database';
    await timeSteps(service, 500);
    const rounds: Record<'small' | 'large', number[]>[] = [];
    while (rounds.length < ROUNDS)
      rounds.push({ small: await timeSteps(service, 500), large: await timeSteps(service, 5000) });
    for (const [index, what] of STEPS.entries()) {
      const ms = (size: 'small' | 'large'): number =>
        median(rounds.map((round) => round[size][index] as number));
      report(
        `${what} 5,000 tools against 500, ${where}`,
        'under 12×',
        ratio(ms('large'), ms('small'), 'ms'),
        ms('large') < 12 * ms('small'),
      );
    }
    report(
      `Calls in the same account while 5,000 are created, ${where}`,
      'answered',
      await callMeanwhile(service, await defineContact(service, upstream.url)),
    );
  }
}

async function callMeanwhile({ client }: Service, call: Target): Promise<string> {
  const times: number[] = [];
  let applyMs: number | undefined;
  const applying = timeMs(() => client.config.apply({ config: catalogueOf(5000) })).then(
    (ms) => (applyMs = ms),
  );
  while (applyMs === undefined) {
    times.push(await timeMs(() => send(call)));
    await Promise.race([applying, sleep(10)]);
  }
  const show = (ms: number): string => Math.round(ms).toLocaleString('en');
  return `${times.length} calls in ${show(applyMs)} ms: ${show(median(times))} ms at the median, ${show(Math.max(...times))} at worst`;
}
