import { describe, expect, it } from '@jest/globals';
import { parse as parseCsv } from 'csv-parse/sync';
import fc from 'fast-check';
import { XMLParser } from 'fast-xml-parser';
import { parse as parseYaml } from 'yaml';
import { ExactNumber, type Json } from '../common/json.js';
import { compileRequest } from './compile-request.js';
import type { RequestTemplate } from './definition.js';

// FUZZ_SECONDS turns these into a longer search, with a fresh seed.
const fuzzMs = Number(process.env.FUZZ_SECONDS ?? 0) * 1000;
const RUNS = fuzzMs ? { numRuns: 1e9, interruptAfterTimeLimit: fuzzMs } : { seed: 20_300_131, numRuns: 300 };

const SYNTAX = [
  ...'"\\/?#&=%+;,:{}[]<>\' .\r\n\t\0é東🧭',
  '{a}',
  '{b}',
  '..',
  '%2e',
  ']]>',
  '-->',
  '\\u',
  '&amp;',
  '$&',
];
const anyText = fc.oneof(fc.string({ unit: fc.constantFrom(...SYNTAX) }), fc.string({ unit: 'binary' }));
const anyJson = fc
  .jsonValue({ stringUnit: 'binary', maxDepth: 3 })
  .map((value) => JSON.parse(JSON.stringify(value)));
const inputs = {
  arguments: ['a', 'b'].map((name) => ({ name, dataType: 'ANY' as const, required: true })),
  environment: [],
};
const base: RequestTemplate = {
  method: 'POST',
  url: 'https://api.test/',
  headers: [],
  queryParams: [],
  body: null,
  form: null,
};
const typed = (value: string) => [{ key: 'Content-Type', value }];

function renderer(template: Partial<RequestTemplate>) {
  const compiled = compileRequest({ ...base, ...inputs, ...template });
  expect(compiled.issues).toEqual([]);
  return (values: Record<string, Json | undefined>) =>
    compiled.render(
      new Map(Object.entries(values).filter((entry): entry is [string, Json] => entry[1] !== undefined)),
    );
}

const forAll = <A, B>(a: fc.Arbitrary<A>, b: fc.Arbitrary<B>, check: (a: A, b: B) => void) =>
  fc.assert(fc.property(a, b, check), RUNS);

describe('for any values, the other side reads exactly those, in the same structure', () => {
  it('in a path', () => {
    const render = renderer({ url: 'https://api.test/x/{a}/50%{b}:y?k=1' });
    forAll(anyText, anyText, (a, b) => {
      const { request, issues } = render({ a, b });
      expect(issues.length > 0).toBe(['', '.', '..'].includes(a));
      if (issues.length > 0) return;
      const url = new URL(request.url);
      expect([url.origin, url.search, url.hash]).toEqual(['https://api.test', '?k=1', '']);
      expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'x', a, `50%${b}:y`]);
    });
  });

  it('in a host', () => {
    const render = renderer({ url: 'https://{a}.api.test/' });
    forAll(fc.oneof(anyText, fc.stringMatching(/^[a-z][a-z0-9]{0,9}$/)), anyText, (a) => {
      const { request, issues } = render({ a });
      if (issues.length === 0) expect(request.url).toMatch(/^https:\/\/[a-zA-Z0-9-]+\.api\.test\/$/);
    });
  });

  it('in a query', () => {
    const render = renderer({
      url: 'https://api.test/?x=<{a}>&y=1',
      queryParams: [{ key: 'z&', value: '{b}' }],
    });
    forAll(anyText, fc.array(anyText), (a, b) => {
      const pairs = [...new URL(render({ a, b }).request.url).searchParams];
      expect(pairs).toEqual([['x', `<${a}>`], ['y', '1'], ...b.map((item) => ['z&', item])]);
    });
  });

  it('in a header', () => {
    const render = renderer({ headers: [{ key: 'X-A', value: 'v={a}' }] });
    forAll(anyText, anyText, (a) => {
      const { request, issues } = render({ a });
      expect(issues.length > 0).toBe(/\p{Cc}/u.test(a));
      expect(request.headers).toEqual([{ key: 'X-A', value: `v=${a}` }]);
    });
  });

  it('in JSON', () => {
    const render = renderer({ body: '{"s":"{a}","t":"<{a}>","n":{"v":{b}},"l":[1,{b}]}' });
    forAll(anyText, anyJson, (a, b) => {
      expect(JSON.parse(render({ a, b }).request.body!)).toEqual({
        s: a,
        t: `<${a}>`,
        n: { v: b },
        l: [1, b],
      });
    });
  });

  it('in JSON with any of them omitted', () => {
    const render = renderer({ body: '{ "a": "{a}",\n "l": [{a}, {b}], "t": "x{a}", "b": {b} }' });
    forAll(
      fc.option(anyText, { nil: undefined, freq: 2 }),
      fc.option(anyJson, { nil: undefined, freq: 2 }),
      (a, b) => {
        const l = [a, b].filter((item) => item !== undefined);
        expect(JSON.parse(render({ a, b }).request.body!)).toEqual({ a, l, t: `x${a ?? ''}`, b });
      },
    );
  });

  it('for integers of any length', () => {
    const render = renderer({ url: 'https://api.test/{a}', body: '[{a},"{a}"]' });
    forAll(fc.bigInt(), anyText, (a) => {
      expect(render({ a: new ExactNumber(`${a}`) }).request).toMatchObject({
        url: `https://api.test/${a}`,
        body: `[${a},"${a}"]`,
      });
    });
  });

  it.each([
    ['body', { headers: typed('application/x-www-form-urlencoded'), body: 'x={a}&y=-{b}' }],
    [
      'form',
      {
        form: [
          { key: 'x', value: '{a}' },
          { key: 'y', value: '-{b}' },
        ],
      },
    ],
  ])('in a form given as %s', (_, template) => {
    const render = renderer(template);
    forAll(anyText, anyText, (a, b) => {
      expect([...new URLSearchParams(render({ a, b }).request.body!)]).toEqual([
        ['x', a],
        ['y', `-${b}`],
      ]);
    });
  });

  it('in XML', () => {
    const render = renderer({
      headers: typed('text/xml'),
      body: `<r k='{a}'><t>|{b}|</t><c><![CDATA[|{a}|]]></c></r>`,
    });
    const parser = new XMLParser({
      ignoreAttributes: false,
      trimValues: false,
      parseTagValue: false,
      htmlEntities: true,
    });
    forAll(anyText, anyText, (a, b) => {
      const { request, issues } = render({ a, b });
      expect(issues.length > 0).toBe(/[^\t\n\r\x20-\ufffd]/.test(a + b));
      if (issues.length === 0)
        expect(parser.parse(request.body!)).toEqual({ r: { '@_k': a, t: `|${b}|`, c: `|${a}|` } });
    });
  });

  it('in CSV', () => {
    const render = renderer({ headers: typed('text/csv'), body: 'x,y,z\r\n{a},"say ""{b}"" now",{b}\r\n' });
    forAll(anyText, anyText, (a, b) => {
      const { request, issues } = render({ a, b });
      expect(issues).toEqual([]);
      expect(parseCsv(request.body!, { columns: true })).toEqual([{ x: a, y: `say "${b}" now`, z: b }]);
    });
  });

  it('in YAML, as a whole value or in double quotes', () => {
    const body = 'k: {a}\nlist:\n  - [{b}, 1]\n  - "|{b}|"\n';
    const render = renderer({ headers: typed('application/yaml'), body });
    forAll(anyJson, anyText, (a, b) => {
      const { request, issues } = render({ a: [a], b });
      expect(issues).toEqual([]);
      expect(parseYaml(request.body!)).toEqual({ k: [a], list: [[b, 1], `|${b}|`] });
    });
  });

  it.each([
    ["k: '|{a}|' # note\nz: 1", '|{a}|'],
    ['k: <{a}>\nz: 1', '<{a}>'],
    ['k: x {a}\n  y\nz: 1', 'x {a} y'],
    ['k: |-\n  \t{a}\nz: 1', '\t{a}'],
    ['\ufeffk: |2\r\n    first\r\n  {a}\r\n\r\n# note\r\nz: 1', '  first\n{a}\n'],
    ['z: 1\nk: &anchor >\n  one\n  {a}', 'one {a}\n'],
    ['{"k": "{a}", "z": 1}', '{a}'],
  ])('in the YAML %j', (body, text) => {
    const render = renderer({ headers: typed('application/yaml'), body });
    forAll(anyText, anyText, (a) => {
      const { request, issues } = render({ a });
      expect(issues).toEqual([]);
      expect(parseYaml(request.body!)).toEqual({ k: text.replace('{a}', () => a), z: 1 });
    });
  });
});

describe('for any template', () => {
  const TOKENS = [
    ...SYNTAX,
    '"k"',
    '"k":',
    '1',
    'null',
    '{c}',
    '{{a}}',
    '"{a}"',
    'https://',
    'api.test',
    '@',
    '<![CDATA[',
    '<!--',
  ];
  const anyTemplate = fc.string({ unit: fc.constantFrom(...TOKENS), maxLength: 12 });
  const nearlyJson = fc.tuple(anyJson, anyTemplate, fc.nat()).map(([value, token, at]) => {
    const text = JSON.stringify([value, '{a}', { k: '{b}' }]).replace('"{b}"', '{b}');
    return (
      text.slice(0, at % text.length) +
      token.slice(0, 3) +
      text.slice(at % text.length)
    ).toWellFormed();
  });

  it('a JSON body is refused with its place, or always gives valid JSON', () => {
    forAll(fc.oneof(anyTemplate, nearlyJson), fc.option(anyText, { nil: undefined }), (body, a) => {
      const compiled = compileRequest({ ...base, ...inputs, headers: typed('application/json'), body });
      if (compiled.issues.length > 0)
        return void expect(compiled.issues[0]!.message).toMatch(/line \d+, column \d+/);
      const { request } = compiled.render(
        new Map(
          a === undefined
            ? []
            : [
                ['a', a],
                ['b', a],
              ],
        ),
      );
      expect(() => JSON.parse(request.body ?? 'null')).not.toThrow();
    });
  });

  it('a URL is refused, or keeps its origin whatever the values', () => {
    forAll(anyTemplate, anyText, (rest, a) => {
      const compiled = compileRequest({ ...base, ...inputs, url: `https://api.test${rest}` });
      if (compiled.issues.length > 0 || compiled.unfilled.length > 0) return;
      const [first, second] = [a, 'x'].map((value) =>
        compiled.render(
          new Map([
            ['a', value],
            ['b', value],
          ]),
        ),
      );
      if (first!.issues.length > 0 || !/^[/?#]/.test(rest)) return;
      expect(first!.request.url).toMatch(/^https:\/\/api\.test([/?][\x21-\x7e]*)?$/);
      const shapeOf = (url: string) => url.replace(/[^/?&#]/g, '');
      expect(shapeOf(first!.request.url)).toBe(shapeOf(second!.request.url));
    });
  });

  it('compiling and rendering never throw', () => {
    const anyType = fc.constantFrom(
      'text/xml',
      'text/csv',
      'text/yaml',
      'application/x-www-form-urlencoded',
      'text/plain',
    );
    forAll(fc.tuple(anyTemplate, anyType), anyJson, ([text, type], a) => {
      const template = {
        url: text,
        body: text,
        headers: [...typed(type), { key: 'Cookie', value: text }],
        queryParams: [{ key: text, value: text }],
      };
      expect(() =>
        compileRequest({ ...base, ...inputs, ...template }).render(new Map([['a', a]])),
      ).not.toThrow();
    });
  });
});

describe('a body with files', () => {
  const anyBytes = fc.oneof(
    fc.uint8Array(),
    fc.constantFrom('\r\n--toolyard-part-00000000--\r\n').map((text) => Buffer.from(text)),
  );
  const withFile = {
    arguments: [...inputs.arguments, { name: 'f', dataType: 'FILE' as const, required: true }],
    environment: [],
  };

  function send(template: Partial<RequestTemplate>, a: string, name: string, bytes: Uint8Array) {
    const file = { id: 'file_1', name, contentType: 'image/png', size: bytes.length };
    const { request } = compileRequest({ ...base, ...withFile, ...template }).render(
      new Map([
        ['a', a],
        ['f', file.id],
      ]),
      new Map([['f', file]]),
    );
    const body = request.pieces!.map((piece) =>
      typeof piece === 'string'
        ? piece
        : piece.isBase64
          ? Buffer.from(bytes).toString('base64')
          : (bytes as BlobPart),
    );
    return new Response(new Blob(body), {
      headers: request.headers.map(({ key, value }) => [key, value] as [string, string]),
    });
  }

  it('has the same parts whatever the text, the name and the bytes', async () => {
    const form = [
      { key: 'a', value: '{a}' },
      { key: 'f', value: '{f}' },
    ];
    await fc.assert(
      fc.asyncProperty(anyText, anyText, anyBytes, async (a, name, bytes) => {
        const parts = await send(
          { headers: typed('multipart/form-data'), form },
          `.${a}`,
          `x${name}`,
          bytes,
        ).formData();
        const file = parts.get('f') as File;
        expect([[...parts.keys()], parts.get('a'), file.type]).toEqual([['a', 'f'], `.${a}`, 'image/png']);
        expect(Buffer.from(await file.arrayBuffer()).equals(bytes)).toBe(true);
      }),
      RUNS,
    );
  });

  it('has the same JSON members', async () => {
    await fc.assert(
      fc.asyncProperty(anyText, anyBytes, async (a, bytes) => {
        const base64 = Buffer.from(bytes).toString('base64');
        expect(await send({ body: '{"a":"{a}{f}{a}","f":{f}}' }, a, 'x', bytes).json()).toEqual({
          a: a + base64 + a,
          f: base64,
        });
      }),
      RUNS,
    );
  });
});
