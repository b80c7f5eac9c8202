import { describe, expect, it } from '@jest/globals';
import { parseJson, stringifyJson } from '../../common/json.js';
import { DocumentError, type ConvertOptions } from './convert-document.js';
import {
  BASE,
  bodyOf,
  call,
  convert,
  keyed,
  object,
  only,
  openapi,
  param,
  post,
  ref,
  times,
} from './spec-support.js';

describe('reading', () => {
  it.each(['\r\n', '\r'])('reads YAML with a BOM, %j, merges and exact numbers', async (lineEnd) => {
    const yaml = `\uFEFFswagger: 2.0
host: api.test
info: {title: 2024}
x-id: &id {in: query, type: integer, enum: [9007199254740993]}
paths:
  /x:
    get:
      description: |
        One.
        Two.
      parameters:
        - {<<: *id, name: id}
        - {name: zip, in: query, type: string, enum: [01234, 1.10, no]}
`.replaceAll('\n', lineEnd);
    const tool = await only(yaml);
    expect(tool.description).toBe('One. Two.');
    expect(stringifyJson(tool.arguments.map(({ schema }) => schema?.enum))).toBe(
      '[[9007199254740993],["01234","1.10","no"]]',
    );
    expect(call(tool, { id: parseJson('9007199254740993') }).url).toBe(`${BASE}/x?id=9007199254740993`);
  });

  it('lets one anchor be used many times', async () => {
    const paths = times(300, (i) => `  /p${i}: *item`).join('\n');
    const { tools } = await convert(`swagger: '2.0'\nhost: a.test\nx: &item {get: {}}\npaths:\n${paths}`);
    expect(tools).toHaveLength(300);
  });

  it.each([
    ['{\n  "openapi": "3.0.0"\n  "paths": {}\n}', { line: 3, column: 3 }],
    ['openapi: 3.0.0\npaths: &p\n  /x: *p', { line: 3, column: 7 }],
    ['plain text', { pointer: '' }],
    ['', { pointer: '' }],
    ['swagger: "1.2"', { pointer: '/swagger' }],
    ['openapi: 3.1.0\npaths: []', { pointer: '/paths' }],
  ])('says where %j is broken', async (text, location) => {
    const failure = convert(text);
    await expect(failure).rejects.toBeInstanceOf(DocumentError);
    await expect(failure).rejects.toMatchObject({ location });
  });

  it.each([
    (i: number) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`,
    (i: number) => `a${i + 1}: &a${i + 1} {<<: [*a${i}, *a${i}]}`,
  ])('refuses aliases that expand without bound', async (line) => {
    await expect(convert(`a0: &a0 {x: 1}\n${times(60, line).join('\n')}`)).rejects.toThrow(/aliases expand/);
  });

  it('refuses nesting that would overflow the stack', async () => {
    await expect(convert(`openapi: ${'['.repeat(20_000)}${']'.repeat(20_000)}`)).rejects.toThrow(
      DocumentError,
    );
  });

  it('stops when references multiply the work', async () => {
    const wide = object(keyed(20_000, 'p', () => ({ readOnly: true })));
    const paths = keyed(2000, '/p', () => ({ post: bodyOf({ allOf: [ref('Wide')] }) }));
    await expect(convert(openapi(paths, { components: { schemas: { Wide: wide } } }))).rejects.toThrow(
      /too complex/,
    );
  });

  it('skips an odd operation with its reason, and keeps the rest', async () => {
    const { tools, skipped } = await convert(
      openapi({
        '/a': { get: {}, options: {}, put: 'soon', post: { parameters: [{ $ref: '#/nowhere' }] } },
        '/b': { $ref: '#/paths/~1b' },
        '/c': { post: bodyOf(object({}), 'application/xml') },
        '/d': { get: { parameters: [param('query', '\ud83e')] } },
        'x-note': 1,
      }),
    );
    expect(tools.map(({ operation }) => operation)).toEqual(['GET /a']);
    expect(skipped).toEqual([
      { operation: 'OPTIONS /a', reason: 'A tool cannot use the method OPTIONS' },
      { operation: 'PUT /a', reason: 'Its definition is not an object' },
      { operation: 'POST /a', reason: 'The reference #/nowhere points to nothing' },
      { operation: '/b', reason: 'The reference #/paths/~1b leads in a circle' },
      { operation: 'POST /c', reason: expect.stringContaining('XML only') },
      { operation: 'GET /d', reason: expect.stringContaining('invalid Unicode') },
    ]);
  });
});

describe('names and selection', () => {
  const document = openapi({
    '/bins': {
      get: { tags: ['read'] },
      post: { operationId: 'bin.move', summary: 'Move', description: 'A <b>bin</b>' },
    },
    '/bins/{id}': { get: { deprecated: true }, put: { operationId: 'bin_move' } },
    '/a': { get: { operationId: 'twin' }, put: { operationId: 'twin' } },
  });

  it('gives distinct names where operationId is missing or repeated', async () => {
    const { title, tools } = await convert(document);
    expect(title).toBe('Bins');
    expect(tools.map(({ name, description }) => [name, description])).toEqual([
      ['GET /bins', 'GET /bins'],
      ['bin.move', 'Move. A bin'],
      ['GET /bins/{id}', 'Deprecated. GET /bins/{id}'],
      ['bin_move', 'Bin move. PUT /bins/{id}'],
      ['twin GET /a', 'Twin. GET /a'],
      ['twin PUT /a', 'Twin. PUT /a'],
    ]);
  });

  it('selects by id, by method and path and by tag, under the same names', async () => {
    const { tools } = await convert(document, { operations: ['bin_move', 'put /a'], tags: ['read'] });
    expect(tools.map(({ name }) => name)).toEqual(['GET /bins', 'bin_move', 'twin PUT /a']);
  });

  it('cuts long text without splitting a character', async () => {
    const tool = await only(post({ operationId: '🧭'.repeat(200), description: '🧭'.repeat(900) }));
    expect([tool.name, tool.description]).toEqual([`${'🧭'.repeat(127)}…`, `${'🧭'.repeat(499)}…`]);
  });

  it.each<[ConvertOptions, RegExp]>([
    [{ operations: ['nope'] }, /no operation "nope"/],
    [{ tags: ['nope'] }, /tag "nope"/],
    [{ bind: { nope: { value: 1 } } }, /named "nope"/],
    [{ bind: { id: { environment: 'a b' } } }, /bind "id" needs a variable name/],
    [{ bind: { id: { value: '{id}' } } }, /read as a placeholder/],
    [{ baseUrl: 'api.test' }, /baseUrl cannot be used/],
    [{ url: 'file:///api.json' }, /url must be/],
  ])('refuses %j', async (options, message) => {
    await expect(convert(document, options)).rejects.toThrow(message);
  });
});
