import { describe, expect, it } from '@jest/globals';
import {
  BASE,
  FORM,
  INTEGERS,
  STRING,
  bodyOf,
  call,
  convert,
  keyed,
  namesOf,
  object,
  only,
  openapi,
  param,
  post,
  problems,
  ref,
  swagger,
} from './spec-support.js';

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

  it('sends multipart text, reports an optional file and skips for a required one', async () => {
    const fields = { title: STRING, scan: { type: 'string', format: 'binary' } };
    const tool = await only(post(bodyOf(object(fields), 'multipart/form-data')));
    expect(call(tool, { title: 'Hi' }).body).toContain('name="title"\r\n\r\nHi\r\n');
    expect(tool.warnings).toEqual(['Optional file "scan" cannot be sent, so it is left out (POST /x)']);

    const { skipped } = await convert(
      post(bodyOf(object(fields, { required: ['scan'] }), 'multipart/form-data')),
    );
    expect(skipped).toEqual([{ operation: 'POST /x', reason: 'It needs a file upload (scan)' }]);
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
