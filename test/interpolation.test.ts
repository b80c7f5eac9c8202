import { describe, expect, it } from '@jest/globals';
import type { Schemas } from '../sdk/src/index.js';
import { useService } from './support/service.js';
import { number, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();

/** Runs a tool whose `url` is relative to a fresh endpoint, and gives what arrived there. */
async function send(fields: Partial<Schemas['CreateTool']>, values: unknown) {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint();
  const run = await tenant.run({ method: 'POST', ...fields, url: url + (fields.url ?? '') }, values);
  return { tenant, run, request: requests[0]!, requests };
}

const optional = { required: false };

describe('a JSON body', () => {
  it('carries quotes, backslashes and newlines exactly', async () => {
    const note = '12" pipe\nC:\\new\tend';
    const { request } = await send({ body: '{"note":"{note}"}', arguments: [text('note')] }, { note });
    expect(JSON.parse(request.body)).toEqual({ note });
    expect(request.headers['content-type']).toBe('application/json');
  });

  it('never substitutes inside a value', async () => {
    const tool = { body: '{"a":"{a}","b":"{b}"}', arguments: [text('a'), text('b')] };
    const { request } = await send(tool, { a: 'see {b}', b: 'see {a}' });
    expect(request.body).toBe('{"a":"see {b}","b":"see {a}"}');
  });

  it('leaves the braces of GraphQL and doubled ones alone', async () => {
    const body = '{"query":"query($n:Int!){bin(n:$n){label}}","x":"{{n}}","variables":{"n":{n}}}';
    const { request } = await send({ body, arguments: [number('n')] }, { n: 4 });
    expect(request.body).toBe('{"query":"query($n:Int!){bin(n:$n){label}}","x":"{{n}}","variables":{"n":4}}');
  });

  it('keeps the shape of nested objects and arrays', async () => {
    const tool = {
      body: '{"o":{"city":"{city}","tags":{tags}}}',
      arguments: [text('city'), text('tags', { dataType: 'ARRAY' })],
    };
    const { request } = await send(tool, { city: 'Oslo', tags: ['x', "it's"] });
    expect(request.body).toBe('{"o":{"city":"Oslo","tags":["x","it\'s"]}}');
  });

  it('keeps the digits of long integers in the URL, the body and the log', async () => {
    const tool = { url: '/o/{id}', body: '{"id":{id},"k":9007199254740995}', arguments: [number('id')] };
    const { request, run, tenant } = await send(tool, { id: 9007199254740993n });
    expect(request).toMatchObject({
      path: '/o/9007199254740993',
      body: '{"id":9007199254740993,"k":9007199254740995}',
    });
    expect((await tenant.client.logs.get(run.id)).input).toEqual({ id: 9007199254740993n });
  });

  it('cannot be given a new member by a value', async () => {
    const tool = { body: '{"name":"{name}","score":{score}}', arguments: [text('name'), number('score')] };
    const { request } = await send(tool, { name: 'Ñ","vip":"yes', score: 1234567890123456789n });
    expect(request.body).toBe('{"name":"Ñ\\",\\"vip\\":\\"yes","score":1234567890123456789}');
  });

  it('passes on keys that JavaScript treats specially', async () => {
    const given = '{"o":{"__proto__":{"a":1.50},"constructor":2,"toJSON":3}}';
    const { request } = await send({ body: '{o}', arguments: [text('o', { dataType: 'OBJECT' })] }, given);
    expect(request.body).toBe('{"__proto__":{"a":1.50},"constructor":2,"toJSON":3}');
  });
});

describe('a URL', () => {
  const signing = { url: '/_v/a%2Fb/{doc}:sign', arguments: [text('doc')] };

  it('has its values encoded and its own path untouched', async () => {
    const { request } = await send(signing, { doc: 'Q1/Q2 #3 50%' });
    expect(request.path).toBe('/_v/a%2Fb/Q1%2FQ2%20%233%2050%25:sign');
  });

  it.each(['', '.', '..'])('refuses the segment "%s" and sends nothing', async (doc) => {
    const { run, requests } = await send({ url: '/docs/{doc}/sign', arguments: [text('doc')] }, { doc });
    expect(run.error).toMatchObject({
      code: 'invalid_arguments',
      delivery: 'NOT_SENT',
      message: expect.stringContaining('"doc"'),
    });
    expect(requests).toEqual([]);
  });

  it('keeps its own query as written, and first', async () => {
    const tool = {
      url: '/find?raw&v=2',
      queryParams: [{ key: 'q', value: '{q}' }],
      body: '{}',
      arguments: [text('q')],
    };
    expect((await send(tool, { q: 'R&D +1' })).request).toMatchObject({
      path: '/find?raw&v=2&q=R%26D%20%2B1',
      body: '{}',
    });
  });

  it.each([{}, { page: null }])(
    'leaves out an omitted optional, and keeps 0 and false (%j)',
    async (more) => {
      const queryParams = ['page', 'min', 'open'].map((key) => ({ key, value: `{${key}}` }));
      const declared = [
        number('page', optional),
        number('min', optional),
        text('open', { ...optional, dataType: 'BOOLEAN' }),
      ];
      const { request } = await send({ queryParams, arguments: declared }, { min: 0, open: false, ...more });
      expect(request.path).toBe('?min=0&open=false');
    },
  );

  it('takes its base from a variable as it is', async () => {
    const tenant = await service().newTenant();
    const { url, requests } = upstream.endpoint();
    const tool = await tenant.tool({
      url: '{BASE_URL}/orders',
      environment: [{ name: 'BASE_URL', source: 'AGENT' }],
    });
    await tenant.client.tools.execute(tool.id, { environment: { BASE_URL: `${url}/v2/` } });
    expect(requests[0]!.path).toBe('/v2/orders');
    expect((await tenant.client.tools.execute(tool.id)).error).toMatchObject({
      code: 'missing_environment',
      message: expect.stringContaining('BASE_URL'),
    });
    expect(
      (await tenant.client.tools.execute(tool.id, { environment: { BASE_URL: 'file:///etc' } })).error?.code,
    ).toBe('missing_environment');
  });
});

describe('other places', () => {
  it('escapes a form body as a form', async () => {
    const headers = [{ key: 'Content-Type', value: 'application/x-www-form-urlencoded' }];
    const { request } = await send(
      { headers, body: 'to={to}&msg={msg}', arguments: [text('to'), text('msg')] },
      { to: '+100', msg: 'a&b=c' },
    );
    expect(request.body).toBe('to=%2B100&msg=a%26b%3Dc');
    expect(request.headers['content-type']).toBe('application/x-www-form-urlencoded');
  });

  it('sends multipart fields that a standard parser reads', async () => {
    const headers = [{ key: 'content-type', value: 'multipart/form-data' }];
    const note = 'é\r\n--boundary--\r\n';
    const { request } = await send(
      { headers, form: [{ key: 'note', value: '{note}' }], arguments: [text('note')] },
      { note },
    );
    const form = await new Response(request.body, {
      headers: { 'content-type': request.headers['content-type']! },
    }).formData();
    expect([...form]).toEqual([['note', note]]);
  });

  it('sends a header as UTF-8, and refuses a line break by name', async () => {
    const tool = { headers: [{ key: 'X-City', value: '{city}' }], arguments: [text('city')] };
    const { request } = await send(tool, { city: 'Łódź 東京' });
    expect(Buffer.from(request.headers['x-city'] as string, 'latin1').toString()).toBe('Łódź 東京');

    const { run, requests } = await send(tool, { city: 'Oslo\r\nX-Admin: 1' });
    expect(run.error).toMatchObject({
      code: 'invalid_arguments',
      message: expect.stringContaining('X-City'),
    });
    expect(requests).toEqual([]);
  });

  it('does not send an undeclared token', async () => {
    const { run, requests } = await send(
      { headers: [{ key: 'Authorization', value: 'Bearer {apiKey}' }] },
      {},
    );
    expect(run.error).toMatchObject({
      code: 'missing_environment',
      message: expect.stringContaining('{apiKey}'),
    });
    expect(requests).toEqual([]);
  });
});

describe('arguments', () => {
  const toggle = {
    body: '{"on":{on}}',
    queryParams: [{ key: 'on', value: '{on}' }],
    arguments: [text('on', { dataType: 'BOOLEAN' })],
  };

  it.each([false, 'false'])('keep the meaning of %j', async (on) => {
    expect((await send(toggle, { on })).request).toMatchObject({ path: '?on=false', body: '{"on":false}' });
  });

  it('are mended where the slip is harmless', async () => {
    const tool = {
      body: '[{qty},{zip},{ref},{ids}]',
      arguments: [number('qty'), text('zip'), text('ref'), text('ids', { dataType: 'ARRAY' })],
    };
    expect((await send(tool, { qty: '3', zip: '00123', ref: 42, ids: '[1]' })).request.body).toBe(
      '[3,"00123","42",[1]]',
    );
    expect((await send({}, '')).run.status).toBe('SUCCESS');
  });

  it('have every problem reported at once, and nothing is sent', async () => {
    const declared = [...toggle.arguments, text('name'), number('age', { schema: { minimum: 18 } })];
    const { run, requests } = await send(
      { ...toggle, arguments: declared },
      { on: 'maybe', age: 3, extra: 1 },
    );
    expect(run.error!.message).toBe(
      '"on" must be a boolean, not a string; "name" is required; "age" must be >= 18; "extra" is not an argument of this tool',
    );
    expect(requests).toEqual([]);
  });

  it('say so when their JSON was cut off', async () => {
    const { run } = await send({ arguments: [number('qty')] }, '{"qty":');
    expect(run.error).toMatchObject({
      code: 'invalid_arguments',
      message: expect.stringContaining('cut off'),
    });
  });

  it('send the default when omitted, and null only where the schema allows it', async () => {
    const declared = [
      number('a', { defaultValue: '5' }),
      text('b', { ...optional, schema: { type: ['string', 'null'] } }),
      text('c', optional),
    ];
    const { request } = await send(
      { body: '{"a":{a},"b":{b},"c":{c}}', arguments: declared },
      { b: null, c: null },
    );
    expect(request.body).toBe('{"a":5,"b":null}');
  });

  it('are checked digit by digit, however long', async () => {
    const id = 1234567890123456789n;
    const declared = [
      number('one', { schema: { enum: [id] } }),
      number('most', { schema: { maximum: id } }),
      text('all', { dataType: 'ARRAY', schema: { uniqueItems: true } }),
    ];
    expect((await send({ arguments: declared }, { one: id, most: id, all: [id, id + 1n] })).run.status).toBe(
      'SUCCESS',
    );
    const { run } = await send({ arguments: declared }, { one: id - 1n, most: id + 1n, all: [] });
    expect(run.error!.message).toBe(`"one" must be one of [${id}]; "most" must be <= ${id}`);
  });

  it('are checked against a pattern that would stall a backtracking engine', async () => {
    const { run } = await send(
      { arguments: [text('a', { schema: { pattern: '^(a+)+$' } })] },
      { a: `${'a'.repeat(200)}!` },
    );
    expect(run.error!.message).toContain('must match pattern');
  });
});
