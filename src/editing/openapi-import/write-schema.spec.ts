import { describe, expect, it } from '@jest/globals';
import { stringifyJson } from '../../common/json.js';
import { schemaOf } from '../../templates/compile-arguments.js';
import { MAX_SCHEMA_CHARS } from './fit-arguments.js';
import {
  STRING,
  bodyOf,
  call,
  convert,
  keyed,
  object,
  only,
  openapi,
  post,
  problems,
  ref,
  times,
} from './spec-support.js';

const schemaFor = async (schema: object, schemas = {}) =>
  schemaOf((await only(post(bodyOf(object({ v: schema })), schemas))).arguments[0]!);

describe('schemas', () => {
  it.each([
    [
      { type: 'number', minimum: 0, exclusiveMinimum: true, nullable: true },
      { type: ['number', 'null'], exclusiveMinimum: 0 },
    ],
    [
      { type: 'string', enum: ['a', 'a', 1], 'x-nullable': true },
      { type: ['string', 'null'], enum: ['a', '1', null] },
    ],
    [
      { type: 'array', xml: {}, example: 1, maxItems: '3', minItems: 'few' },
      { type: 'array', items: {}, maxItems: 3 },
    ],
    [{ oneOf: [{ type: 'null' }, { type: 'boolean' }] }, { type: ['boolean', 'null'] }],
    [{ oneOf: [STRING, { type: 'integer' }] }, { anyOf: [STRING, { type: 'integer' }] }],
    [
      {
        allOf: [
          { type: 'integer', maximum: 5 },
          { type: 'number', maximum: 9 },
        ],
      },
      { type: 'integer', maximum: 5 },
    ],
    [
      { properties: { a: { type: 'Int', required: true } } },
      object({ a: { type: 'integer' } }, { required: ['a'] }),
    ],
  ])('converts %j', async (written, converted) => {
    expect(await schemaFor(written)).toEqual(converted);
  });

  it('makes an enumeration of constants, and says what they stand for', async () => {
    const oneOf = [
      { const: 0, title: 'TEXT' },
      { const: 2, title: 'VOICE' },
    ];
    const tool = await only(post(bodyOf(object({ kind: { type: 'integer', oneOf } }))));
    expect(tool.arguments[0]).toMatchObject({ description: '0: TEXT, 2: VOICE', schema: { enum: [0, 2] } });
  });

  it('drops with a warning a pattern that RE2 cannot run, and a broken reference', async () => {
    const fields = { a: { ...STRING, pattern: '^(?!x)' }, b: { ...STRING, pattern: '^b' }, c: ref('Gone') };
    const tool = await only(post(bodyOf(object(fields))));
    expect(problems(tool, { a: 'x', b: 'x', c: [1] })).toEqual(['"b" must match pattern "^b"']);
    expect(tool.warnings).toEqual([
      expect.stringContaining('Gone points to nothing'),
      expect.stringContaining('^(?!x)'),
    ]);
  });

  it('cuts a cycle and still sends deep values', async () => {
    const Part = object({ parts: { type: 'array', items: ref('Part') } }, { additionalProperties: false });
    const tool = await only(post(bodyOf(ref('Part')), { Part }));
    const deep = { parts: [{ parts: [{ parts: [{ parts: [] }] }] }] };
    expect(stringifyJson(tool)).not.toContain('$ref');
    expect(call(tool, deep).body).toBe(JSON.stringify(deep));
  });

  it('reads a parent that lists its own children', async () => {
    const child = (name: string) => ({
      allOf: [ref('Pet'), object({ [name]: STRING }, { required: [name] })],
    });
    const Pet = object({ kind: STRING }, { required: ['kind'], oneOf: [ref('Cat'), ref('Dog')] });
    const paths = { '/pet': { post: bodyOf(ref('Pet')) }, '/cat': { post: bodyOf(ref('Cat')) } };
    const schemas = { Pet, Cat: child('purr'), Dog: child('bark') };
    const { tools } = await convert(openapi(paths, { components: { schemas } }));
    expect(call(tools[0]!, { body: { kind: 'dog', bark: 'b' } }).body).toBe('{"kind":"dog","bark":"b"}');
    expect(call(tools[1]!, { kind: 'cat', purr: 'p' }).body).toBe('{"kind":"cat","purr":"p"}');
  });

  it('gives up descriptions before a short enumeration', async () => {
    const fields = keyed(200, 'parameter', () => ({ ...STRING, description: 'Long. '.repeat(50) }));
    const tool = await only(post(bodyOf(object({ ...fields, track: { enum: ['in', 'out'] } }))));
    expect(problems(tool, { track: 'up' })).toEqual(['"track" must be one of ["in","out"]']);
  });

  it('fits an exploding schema to the budget without starving a small one', async () => {
    const schemas = keyed(30, 'L', (level) =>
      object(keyed(10, 'p', () => (level < 29 ? ref(`L${level + 1}`) : STRING))),
    );
    const small = object({ a: object({ b: object({ c: { ...STRING, description: 'Kept' } }) }) });
    const zones = { ...STRING, enum: times(5000, (i) => `zone${i}`) };
    const tool = await only(post(bodyOf(object({ big: ref('L0'), small, zones })), schemas));
    expect(stringifyJson(tool.arguments).length).toBeLessThan(MAX_SCHEMA_CHARS);
    expect(schemaOf(tool.arguments[1]!)).toEqual(small);
    expect(problems(tool, { big: { p1: { p2: { p3: { p4: { p5: {} } } } } }, zones: 'zone4999' })).toEqual(
      [],
    );
    expect(tool.warnings).toEqual([expect.stringContaining('shortened')]);
  });
});
