import { request } from 'undici';
import type { Schemas } from '../../sdk/src/index.js';
import { interleave, ratio, report, timeMs } from './measure.js';
import { API_KEY, type Rig, type Service } from './rig.js';

type Fields = Partial<Schemas['CreateTool']>;
/** Is given a size in characters, and returns the work to time. */
type Subject = (size: number) => Promise<() => Promise<unknown>>;

const fill = (unit: string, size: number): string => unit.repeat(Math.ceil(size / unit.length));
// Text that a careless pattern reads again and again: openings with no end, and near misses of a secret's name.
const HOSTILE = ['a', '{', ' ', '\\', '"token', 'token=', '<token>', '{"auth":[', '%41', 'Bearer x7k2q'];
const SIGNED: Fields = {
  headers: [{ key: 'Authorization', value: 'Bearer {SHORT}' }],
  environment: [
    { name: 'SHORT', value: 'x7k2q' },
    { name: 'LONG_TOKEN', value: 'a-token-of-the-benchmark' },
  ],
};

/** Times each kind of outside text at one size and at ten times that, and reports the worst of its hostile forms. */
export async function linear(rig: Rig): Promise<void> {
  const upstream = await rig.startScript('upstream');
  const service = await rig.startToolyard('postgres');
  const define = async (fields: Fields): Promise<number> =>
    (await service.client.tools.create({ name: 'text', method: 'POST', url: upstream.url, ...fields })).id;
  const takesText = await define({
    ...SIGNED,
    body: '{"a":"{a}"}',
    arguments: [{ name: 'a', dataType: 'STRING' }],
  });
  const plain = await define({ body: '[{a}]', arguments: [{ name: 'a', dataType: 'STRING' }] });

  const given =
    (id: number, toArguments: (text: string) => unknown) =>
    (unit: string): Subject =>
    (size) =>
      Promise.resolve(() => execute(service, id, toArguments(fill(unit, size))));
  // Saved anew each time, since a template is compiled once.
  const template =
    (toFields: (text: string) => Fields) =>
    (unit: string): Subject =>
    (size) =>
      Promise.resolve(async () => execute(service, await define(toFields(fill(unit, size)))));
  const reply =
    (type: string) =>
    (unit: string): Subject =>
    async (size) => {
      const query = new URLSearchParams({ type, unit, size: `${size}` }).toString();
      const id = await define({ ...SIGNED, url: `${upstream.url}/fill?${query}` });
      return () => execute(service, id);
    };

  await compare('Arguments', 20_000, [
    given(takesText, (a) => ({ a })),
    given(plain, (text) => `{"a":"${JSON.stringify(text).slice(1, -1)}`),
  ]);
  await compare('Templates', 20_000, [
    template((value) => ({ headers: [{ key: 'Authorization', value }] })),
    template((value) => ({ headers: [{ key: 'Cookie', value }] })),
    template((text) => ({ body: JSON.stringify({ text }) })),
    template((body) => ({ body, headers: [{ key: 'Content-Type', value: 'text/xml' }] })),
  ]);
  await compare('Replies', 400_000, [reply('text/plain'), reply('application/json')]);
}

async function compare(what: string, size: number, kinds: ((unit: string) => Subject)[]): Promise<void> {
  let worst = { small: 1, large: 0, unit: '' };
  for (const [unit, subject] of kinds.flatMap((kind) => HOSTILE.map((each) => [each, kind(each)] as const))) {
    const times = await interleave({ small: await subject(size), large: await subject(size * 10) }, timeMs);
    if (times.large / times.small > worst.large / worst.small) worst = { ...times, unit };
  }
  report(
    `${what}: ${(size * 10).toLocaleString('en')} characters against ${size.toLocaleString('en')}`,
    'about 10×',
    `${ratio(worst.large, worst.small, 'ms')} for the worst of ${kinds.length * HOSTILE.length}, \`${worst.unit}\` repeated`,
    worst.large <= 13 * worst.small,
  );
}

async function execute({ url }: Service, id: number, given?: unknown): Promise<void> {
  const { statusCode, body } = await request(`${url}/public/v1/tools/${id}/execute`, {
    method: 'POST',
    headers: { authorization: `Bearer ${API_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify({ arguments: given }),
  });
  await body.arrayBuffer();
  if (statusCode !== 200) throw new Error(`A call was answered with ${statusCode}`);
}
