import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Toolyard } from '../../sdk/src/index.js';
import { interleave, median, ratio, report, timeMs } from './measure.js';
import type { Rig, Service } from './rig.js';

interface Query {
  query: string;
  tool: string;
}

/** The folder holds ToolE: `tools.json`, descriptions by name, and `queries.jsonl`. */
export async function search(rig: Rig, folder: string): Promise<void> {
  const tools = Object.entries(
    JSON.parse(readFileSync(join(folder, 'tools.json'), 'utf8')) as Record<string, string>,
  );
  const queries = readFileSync(join(folder, 'queries.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Query);
  const service = await rig.startToolyard('postgres');
  const [small, large] = [await fill(service, tools, 1), await fill(service, tools, 10)];
  const find = (client: Toolyard, { query }: Query): ReturnType<Toolyard['tools']['search']> =>
    client.tools.search({ query: query.slice(0, 1000), limit: 5 });

  let gain = 0;
  for (const query of queries) {
    const rank = (await find(small, query)).results.findIndex(({ name }) => name === query.tool);
    if (rank >= 0) gain += 1 / Math.log2(rank + 2);
  }
  const score = gain / queries.length;
  report(
    `Search quality on ${queries.length.toLocaleString('en')} queries`,
    'nDCG@5 of 0.52',
    score.toFixed(3),
    score >= 0.52,
  );

  const time = await interleave({ small, large }, async (client) => {
    const times: number[] = [];
    for (const query of queries.filter((_, index) => index % 10 === 0))
      times.push(await timeMs(() => find(client, query)));
    return median(times);
  });
  report(
    'A search among 1,990 tools against 199',
    'about the same time',
    ratio(time.large, time.small, 'ms'),
    time.large < 1.25 * time.small,
  );
}

async function fill(service: Service, tools: [string, string][], copies: number): Promise<Toolyard> {
  const { apiKey } = await service.client.accounts.create({ name: `${copies} copies` });
  const client = new Toolyard({ baseUrl: service.url, apiKey });
  for (const [name, description] of Array.from({ length: copies }, () => tools).flat()) {
    await client.tools.create({
      name,
      description: description.slice(0, 1000),
      method: 'GET',
      url: 'https://example.com',
    });
  }
  return client;
}
