import { describe, expect, it } from '@jest/globals';
import {
  BASE,
  bodyOf,
  call,
  FORM,
  INTEGERS,
  keyed,
  namesOf,
  object,
  only,
  openapi,
  param,
  post,
  problems,
  ref,
  STRING,
  swagger,
} from './spec-support.js';

const BINARY = { type: 'string', format: 'binary' };

describe('bodies', () => {
  it('merges allOf and leaves out readOnly', async () => {
    const allOf = [
      { properties: { sku: STRING, id: { ...ref('Id'), readOnly: true } }, required: ['sku', 'id'] },
      { properties: { qty: { type: 'integer' } }, required: ['qty'] },
    ];
    const tool = await only(post(bodyOf({ allOf }), { Id: STRING }));
    expect(problems(tool, {})).toEqual(['"sku" is required', '"qty" is required']);
    expect(call(tool, { sku: 'a', qty: 2 }).body).toBe('{"sku":"a","qty":2}');
  });

  it('asks for a property that is required but not described', async () => {
    const data = object({ a: STRING }, { required: ['project'] });
    const tool = await only(post(bodyOf(object({ data }, { required: ['id'] }))));
    expect(problems(tool, { data: {} })).toEqual([
      `"data" must have required property 'project'`,
      '"id" is required',
    ]);
  });

  it('keeps path and body values of one name apart', async () => {
    const patch = {
      parameters: [param('path', 'name')],
      ...bodyOf(object({ name: STRING, '{name}': STRING })),
    };
    const tool = await only(openapi({ '/labels/{name}': { patch } }));
    expect(call(tool, { name: 'old', body_name: 'new' })).toMatchObject({
      url: `${BASE}/labels/old`,
      body: '{"name":"new"}',
    });
    expect(JSON.parse(call(tool, { name: 'old', body_name_2: 'x' }).body!)).toEqual({ '{name}': 'x' });
  });

  it.each([
    [INTEGERS, 'application/json', [1, 2], '[1,2]'],
    [STRING, 'text/plain', 'a "b"', 'a "b"'],
    [object({}, { additionalProperties: STRING }), 'application/json', { a: 'b' }, '{"a":"b"}'],
    [object({}, { additionalProperties: STRING }), FORM, { a: 'b c' }, 'a=b%20c'],
    [{ oneOf: [object({ card: STRING }), object({ iban: STRING })] }, '*/*', { iban: 'x' }, '{"iban":"x"}'],
    [object(keyed(501, 'p', () => STRING)), 'application/json', { p500: 'x' }, '{"p500":"x"}'],
  ])('sends one body argument unwrapped (%#)', async (schema, type, body, sent) => {
    const tool = await only(post(bodyOf(schema, type)));
    expect(namesOf(tool)).toEqual(['body']);
    expect(call(tool, { body }).body).toBe(sent);
  });

  it('encodes form fields as the document says', async () => {
    const schema = object({ To: STRING, meta: { type: 'object' }, raw: { type: 'object' }, ids: INTEGERS });
    const tool = await only(post(bodyOf(schema, FORM, { meta: { style: 'deepObject', explode: true } })));
    expect(call(tool, { To: '+1', meta: { a: 1 }, raw: {}, ids: [1, 2] }).body).toBe(
      'To=%2B1&meta%5Ba%5D=1&raw=%7B%7D&ids=1&ids=2',
    );
  });

  it('takes a file as a part, also where the document declares it in a plain form', async () => {
    const fields = { title: STRING, scan: BINARY, pages: { type: 'array', items: BINARY } };
    for (const type of ['multipart/form-data', FORM]) {
      const tool = await only(post(bodyOf(object(fields, { required: ['scan'] }), type)));
      expect(tool.arguments).toEqual([
        { name: 'title', dataType: 'STRING', required: false },
        { name: 'scan', dataType: 'FILE', required: true },
        { name: 'pages', dataType: 'FILE', required: false },
      ]);
      expect(tool.headers).toEqual([{ key: 'Content-Type', value: 'multipart/form-data' }]);
      expect(tool.warnings).toEqual(['"pages" takes several files, and the tool sends one (POST /x)']);
    }
  });

  it.each([
    ['application/pdf', [{ key: 'Content-Type', value: 'application/pdf' }]],
    ['image/*', []],
    ['*/*', []],
  ])('takes a file as a whole body of %s', async (type, headers) => {
    const tool = await only(post(bodyOf(BINARY, type)));
    expect(tool).toMatchObject({
      headers,
      body: '{body}',
      arguments: [{ name: 'body', dataType: 'FILE', required: true }],
    });
  });

  it('prefers JSON, in both directions', async () => {
    const types = ['application/xml', 'application/json'];
    const parameters = [{ in: 'body', name: 'pet', schema: { $ref: '#/definitions/Pet' } }];
    const rest = { consumes: types, produces: types, definitions: { Pet: object({ name: STRING }) } };
    expect(
      call(await only(swagger({ '/x': { post: { parameters } } }, rest)), { name: 'Rex' }),
    ).toMatchObject({
      headers: ['Content-Type', 'Accept'].map((key) => ({ key, value: 'application/json' })),
      body: '{"name":"Rex"}',
    });
  });

  it('takes no null for a whole body', async () => {
    const tool = await only(post(bodyOf({ ...INTEGERS, nullable: true })));
    expect(problems(tool, { body: null })).toEqual(['"body" is required']);
  });

  it('sends no body for an empty form', async () => {
    const tool = await only(post(bodyOf(object({}, { additionalProperties: false }), FORM)));
    expect(call(tool)).toMatchObject({ headers: [], body: null });
  });
});
