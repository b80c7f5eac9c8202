import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { type ArgumentNode, parse, print, valueFromASTUntyped, visit } from 'graphql';
import type { Json } from '../common/json.js';
import { compileRequest } from './compile-request.js';
import type { Argument, RequestTemplate } from './definition.js';

const RUNS = { seed: 20_300_131, numRuns: 300 };
const SYNTAX = [...'"\\#(){}[]:,$@! \r\n\t\0é🧭', '"""', '{id}', '\\u', '") {ssn} x: user(id: "'];
const anyText = fc.oneof(fc.string({ unit: fc.constantFrom(...SYNTAX) }), fc.string({ unit: 'binary' }));
const base: RequestTemplate = {
  method: 'POST',
  url: 'https://api.test/',
  headers: [],
  queryParams: [],
  body: null,
  form: null,
};

function compile(template: Partial<RequestTemplate>, more: Partial<Argument> = {}) {
  const declared = ['id', 'b'].map((name) => ({ name, dataType: 'ANY' as const, required: false, ...more }));
  return compileRequest({ ...base, ...template, arguments: declared, environment: [] });
}

function render(query: string, values: Record<string, Json>, more?: Partial<Argument>) {
  const { request, issues } = compile({ body: JSON.stringify({ query }) }, more).render(
    new Map(Object.entries(values)),
  );
  return issues.length > 0 ? issues[0]!.message : (JSON.parse(request.body!).query as string);
}

/** A query's shape with its arguments' values taken out, and those values. */
function takeApart(query: string) {
  const values: unknown[] = [];
  const shape = visit(parse(query), {
    Argument: {
      leave(node): ArgumentNode {
        values.push(valueFromASTUntyped(node.value));
        return { ...node, value: { kind: 'NullValue' } as ArgumentNode['value'] };
      },
    },
  });
  return { shape: print(shape).replace(/\s+/g, ' '), values };
}

describe('a value never changes the structure of a GraphQL query', () => {
  const QUERY = '{ user(id: "{id}", b: {b}, c: """<{id}>""", d: [{b}{b}"x"]) {id} # {id}\n }';
  const carriers: [
    string,
    Partial<RequestTemplate>,
    (request: { url: string; body: string | null }) => string,
  ][] = [
    ['a JSON body', { body: JSON.stringify({ query: QUERY }) }, ({ body }) => JSON.parse(body!).query],
    [
      'a list of requests',
      { body: JSON.stringify([{ query: QUERY }]) },
      ({ body }) => JSON.parse(body!)[0].query,
    ],
    [
      'its own media type',
      { body: QUERY, headers: [{ key: 'Content-Type', value: 'application/graphql' }] },
      ({ body }) => body!,
    ],
    [
      'a query parameter',
      { queryParams: [{ key: 'query', value: QUERY }] },
      ({ url }) => new URL(url).searchParams.get('query')!,
    ],
  ];

  it('in the URL itself', () => {
    const { request } = compile({ url: 'https://api.test/?v=1&query={user(id:%22{id}%22){id}}' }).render(
      new Map([['id', '1") {ssn} x: user(id: "2']]),
    );
    expect(takeApart(new URL(request.url).searchParams.get('query')!)).toEqual({
      shape: '{ user(id: null) { id } }',
      values: ['1") {ssn} x: user(id: "2'],
    });
  });

  it.each(carriers)('in %s', (_, template, read) => {
    const compiled = compile(template);
    const anyValue = fc.oneof(
      anyText,
      fc.integer(),
      fc.boolean(),
      fc.array(anyText),
      fc.record({ key: anyText }, { noNullPrototype: true }),
    );
    fc.assert(
      fc.property(anyText, anyValue, (id, b) => {
        const { request } = compiled.render(new Map<string, Json>(Object.entries({ id, b })));
        expect(takeApart(read(request))).toEqual({
          shape: '{ user(id: null, b: null, c: null, d: null) { id } }',
          values: [id, b, `<${id}>`, [b, b, 'x']],
        });
      }),
      RUNS,
    );
  });
});

describe('a GraphQL query', () => {
  it('leaves out an omitted argument, since null may clear a field', () => {
    expect(render('{ a(x: {id}, y: {b}) { n } }', { b: 1 })).toBe('{ a(, y: 1) { n } }');
    expect(render('{ a(x: {id}, y: {b}) { n } }', {})).toBe('{ a { n } }');
    expect(render('mutation { a(input: {x: {id}, y: [{b}]}) { n } }', { id: null })).toBe(
      'mutation { a(input: {x: null, y: []}) { n } }',
    );
    expect(render('query Q($n: Int = {b}) { a(n: $n) {id} }', {})).toBe(
      'query Q($n: Int ) { a(n: $n) {id} }',
    );
  });

  it('refuses an omission that would leave a mutation an empty condition', () => {
    const query = 'mutation { remove(where: {a: {_eq: {id}, _gt: {b}}}) { n } }';
    expect(render(query, {})).toContain('"id" cannot be left out');
    expect(render(query, { b: 1 })).toBe('mutation { remove(where: {a: {, _gt: 1}}) { n } }');
  });

  it("writes a schema's choices as enum values, and refuses a member's name that is no GraphQL name", () => {
    expect(
      render('{ a(s: {id}, t: "{b}") { n } }', { id: 'OPEN', b: 'OPEN' }, { schema: { enum: ['OPEN'] } }),
    ).toBe('{ a(s: OPEN, t: "OPEN") { n } }');
    expect(render('{ a(s: {id}) { n } }', { id: { 'x: 1}) { ssn': 1 } })).toContain(
      'which is no GraphQL name',
    );
  });

  it.each(['{id}', 'query {id}', '{id} {b}', 'title:{id}'])(
    'is not what the search %s is taken for',
    (query) => {
      expect(render(query, { id: 'a"', b: 'b' })).toBe(query.replace('{id}', 'a"').replace('{b}', 'b'));
    },
  );

  it('gives no warning for a selection, and one where it does not parse', () => {
    const warningsOf = (query: string) =>
      compile({ body: JSON.stringify({ query, variables: { id: '{id}', b: '{b}' } }) }).warnings;
    expect(warningsOf('query ($id: ID!) { user(id: $id) {name} }')).toEqual([]);
    expect(warningsOf('query { user(id: "{id}" { n } }')).toEqual([
      expect.stringContaining('does not parse'),
    ]);
  });
});

it('{+path} keeps its slashes, and stays below the path before it', () => {
  const compiled = compile({ url: 'https://api.test/files/{+id}?v=1' }, { required: true });
  fc.assert(
    fc.property(
      fc.array(fc.oneof(anyText, fc.constantFrom('', '.', '..', '%2e', '?', '/')), { minLength: 1 }),
      (segments) => {
        const id = segments.join('/');
        const { request, issues } = compiled.render(new Map([['id', id]]));
        expect(issues.length > 0).toBe(id.split('/').some((segment) => ['', '.', '..'].includes(segment)));
        if (issues.length > 0) return;
        const { pathname, search } = new URL(request.url);
        expect([pathname.split('/').map(decodeURIComponent), search]).toEqual([
          ['', 'files', ...id.split('/')],
          '?v=1',
        ]);
      },
    ),
    RUNS,
  );
});
