import { describe, expect, it } from '@jest/globals';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import type { Schemas } from '../sdk/src/index.js';
import { useService } from './support/service.js';
import { call, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const JSON_TYPE = { 'content-type': 'application/json' };

/** Has a model call a tool that gets this reply. */
async function get(
  headers: Record<string, string>,
  body: string | Buffer,
  fields: Partial<Schemas['CreateTool']> & { answer?: number } = {},
) {
  const { answer = 200, ...tool } = fields;
  const tenant = await service().newTenant();
  const agent = await tenant.agent([
    await tenant.tool({ name: 'fetch', url: upstream.replying(answer, headers, body).url, ...tool }),
  ]);
  const result = await call(await tenant.client.startSession({ agentId: agent.id }), 'fetch');
  return { ...result, tenant, logged: await tenant.client.logs.get(result.run.id) };
}

describe('compression', () => {
  it.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
  ])('decodes %s', async (encoding, compress) => {
    expect(
      (await get({ ...JSON_TYPE, 'content-encoding': encoding }, compress('{"ok":1}'))).run.output,
    ).toEqual({ ok: 1 });
  });

  it('takes an empty reply labelled gzip, and tells the model that it succeeded', async () => {
    const { run, text } = await get({ 'content-encoding': 'gzip' }, '', { answer: 204 });
    expect(run).toMatchObject({ status: 'SUCCESS', output: null });
    expect(text).toContain('succeeded');
  });

  it('names a damaged stream', async () => {
    const { run } = await get({ 'content-encoding': 'gzip' }, gzipSync('x'.repeat(1000)).subarray(0, 20));
    expect(run.error).toMatchObject({ code: 'network_error', message: expect.stringContaining('gzip') });
  });

  it('stops a bomb at 10 MiB', async () => {
    const bomb = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(20_000_000, 'x'))));
    const { run, logged } = await get({ 'content-type': 'text/plain', 'content-encoding': 'gzip' }, bomb);
    expect(run).toMatchObject({ status: 'SUCCESS', truncated: true });
    expect(run.output).toHaveLength(10 * 1024 * 1024);
    expect(logged.cut).toEqual(['output']);
  });
});

describe('decoding', () => {
  it.each([
    ['text/plain; charset=iso-8859-15', Buffer.from([0x35, 0xa4]), '5€'],
    ['text/plain; charset="Windows-1252"', Buffer.from([0x80]), '€'],
    ['text/plain', Buffer.from('äöü'), 'äöü'],
    ['application/json', Buffer.from('\ufeff{"a":1}'), { a: 1 }],
    ['application/problem+json', Buffer.from('\ufeff{"a":1}', 'utf16le'), { a: 1 }],
    ['text/plain', Buffer.from('123'), '123'],
    ['application/json', Buffer.from('<p>down</p>'), '<p>down</p>'],
    ['application/json', Buffer.from('["\\ud83e"]'), ['\ufffd']],
    [
      'application/json',
      Buffer.from('['.repeat(9999) + ']'.repeat(9999)),
      '['.repeat(9999) + ']'.repeat(9999),
    ],
  ])('reads %s (%#)', async (type, body, output) => {
    const { run, logged } = await get({ 'content-type': type }, body);
    expect(run).toMatchObject({ status: 'SUCCESS', output });
    expect(logged.output).toEqual(output);
  });

  it('keeps binary exact, and gives a model a note', async () => {
    const { run, text } = await get({ 'content-type': 'application/pdf' }, Buffer.from([0, 0xff]));
    expect(run.output).toEqual({ contentType: 'application/pdf', base64: 'AP8=' });
    expect(text).toMatch(/application\/pdf, 2 bytes/);
  });

  it('keeps the digits of numbers for the model and in the log', async () => {
    const body = '{"id":9007199254740993,"price":1.10}';
    const { text, tenant, run } = await get(JSON_TYPE, body);
    expect(text).toBe(body);
    expect((await tenant.http.get(`/public/v1/logs/${run.id}`)).text).toContain(body);
  });

  it('passes on a large result compact and exact, and still filters and masks it', async () => {
    const body = `{ "a b": [${'1.0, '.repeat(50_000)}9007199254740993], "s": "\\ud83e canary-7Qx41" }`;
    const { text, run } = await get(JSON_TYPE, body, { maxResultChars: 1_000_000 });
    expect(text).toBe(`{"a b":[${'1.0,'.repeat(50_000)}9007199254740993],"s":"\\ufffd canary-7Qx41"}`);
    expect(run.output).toMatchObject({ s: '\ufffd canary-7Qx41' });
    expect((await get(JSON_TYPE, body, { responseFilter: '"a b"[-1]' })).text).toBe('9007199254740993');
    expect(
      (await get(JSON_TYPE, body, { environment: [{ name: 'KEY', value: 'canary-7Qx41' }] })).run.output,
    ).toMatchObject({ s: '\ufffd ***' });
  });

  it('logs a NUL in an argument and in a reply, once', async () => {
    const tenant = await service().newTenant();
    const { url } = upstream.endpoint(({ body }) => JSON.parse(body));
    const run = await tenant.run(
      { method: 'POST', url, body: '{"v":"{v}"}', arguments: [text('v')] },
      { v: 'a\0b' },
    );
    expect(run.output).toEqual({ v: 'a\0b' });
    expect((await tenant.client.logs.list()).results).toHaveLength(1);
    expect(await tenant.client.logs.get(run.id)).toMatchObject({
      input: { v: 'a\0b' },
      output: { v: 'a\0b' },
    });
  });
});

describe('what a model reads', () => {
  it('is cut where it is long, and still says that the call succeeded', async () => {
    const list = Array.from({ length: 300_000 }, (_, index) => `item${index}`);
    const { text, run } = await get(JSON_TYPE, JSON.stringify(list), { maxResultChars: 1000 });
    expect(text).toMatch(/^.{1000}\n\[Truncated: .* The call succeeded\.\]$/);
    expect(run.output).toHaveLength(list.length);
  });

  it('is never cut inside an emoji', async () => {
    const { text } = await get({ 'content-type': 'text/plain' }, `${'a'.repeat(9)}🧭`, {
      maxResultChars: 10,
    });
    expect(text).toMatch(/^a{9}\n\[Truncated/);
  });

  it("has an error's status and body", async () => {
    const { run, text } = await get(JSON_TYPE, '{"why":"already taken"}', {
      answer: 422,
      responseFilter: 'id',
    });
    expect(run).toMatchObject({
      status: 'ERROR',
      httpStatus: 422,
      error: { code: 'http_error', delivery: 'ANSWERED' },
    });
    expect(text).toBe('Error (http_error): HTTP 422\n{"why":"already taken"}');
  });

  it('is filtered, and withheld where the filter cannot be applied', async () => {
    expect(
      (await get(JSON_TYPE, '{"id":9007199254740993,"ssn":"private"}', { responseFilter: 'id' })).text,
    ).toBe('9007199254740993');
    for (const [body, responseFilter] of [
      ['<p>private</p>', 'id'],
      ['{"id":"private"}', 'abs(id)'],
    ] as const) {
      const { text, run, tenant } = await get(JSON_TYPE, body, { responseFilter });
      expect(text).toContain('responseFilter');
      expect(text + (await tenant.traces(run.id))).not.toContain('private');
    }
  });
});
