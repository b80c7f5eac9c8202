import { describe, expect, it } from '@jest/globals';
import type { Json } from '../common/json.js';
import { compileRequest } from './compile-request.js';
import type { Argument, Inputs, RequestTemplate } from './definition.js';

const base: RequestTemplate = {
  method: 'POST',
  url: 'https://api.test/',
  headers: [],
  queryParams: [],
  body: null,
  form: null,
};
const argument = (name: string, more: Partial<Argument> = {}): Argument => ({
  name,
  dataType: 'ANY',
  required: true,
  ...more,
});

function compile(template: Partial<RequestTemplate & Inputs>) {
  return compileRequest({
    ...base,
    arguments: [argument('a')],
    environment: [{ name: 'V', source: 'AGENT', secret: false }],
    ...template,
  });
}

function render(template: Partial<RequestTemplate & Inputs>, values: Record<string, Json> = {}) {
  return compile(template).render(new Map(Object.entries(values)));
}

describe('a template is refused', () => {
  it.each([
    ['{a}/orders', 'cannot choose'],
    ['{V}{a}', 'cannot choose'],
    ['https://{a}/', 'one label'],
    ['https://{a}.com/', 'one label'],
    ['https://{a}.co.uk/', 'one label'],
    ['https://api.test{a}/', 'one label'],
    ['https://api.test:{a}/', 'one label'],
    ['https://{a}.0.0.1/', 'one label'],
    ['https://{a}@api.test/', 'one label'],
    ['https://api.test/?{a}=1', "parameter's name"],
    ['ftp://api.test/', 'must start with'],
    ['https:///orders', 'not a valid host'],
  ])('for the URL %s', (url, reason) => {
    expect(compile({ url }).issues).toEqual([
      expect.objectContaining({ path: ['url'], message: expect.stringContaining(reason) }),
    ]);
  });

  it('where an optional argument fills the path, unless it has a default', () => {
    const url = 'https://api.test/{a}';
    expect(compile({ url, arguments: [argument('a', { required: false })] }).issues).toHaveLength(1);
    expect(
      compile({ url, arguments: [argument('a', { required: false, defaultValue: '1' })] }).issues,
    ).toEqual([]);
  });

  it('where a free argument picks the host that gets a secret', () => {
    const template = {
      url: 'https://{a}.shop.test/',
      headers: [{ key: 'Authorization', value: 'Bearer {V}' }],
    };
    expect(compile(template).issues[0]?.message).toContain('needs an enum');
    expect(compile({ ...template, arguments: [argument('a', { schema: { enum: ['eu'] } })] }).issues).toEqual(
      [],
    );
    expect(compile({ url: template.url }).issues).toEqual([]);
  });

  it.each([
    ['{"a": 1,\n "b": {a},}', 'line 2, column 11'],
    ['{"n": {missing}}', '{missing} is not a declared'],
    ['{"n": {a}{a}}', 'line 1, column 10'],
    ['['.repeat(100), 'nested deeper'],
  ])('for the body %j', (body, reason) => {
    expect(compile({ body }).issues[0]?.message).toContain(reason);
  });

  it.each([
    ['X Y', '1'],
    ['Content-Length', '1'],
    ['X-A', 'a\nb'],
    ['Host', '{a}'],
    ['Content-Type', '{a}'],
  ])('for the header %s: %j', (key, value) => {
    expect(compile({ headers: [{ key, value }] }).issues).toEqual([
      expect.objectContaining({ path: ['headers', 0] }),
    ]);
  });

  it('where a value would name an XML element', () => {
    expect(
      compile({ headers: [{ key: 'Content-Type', value: 'text/xml' }], body: '<{a}/>' }).issues,
    ).toHaveLength(1);
  });
});

it('warns of undeclared, doubled and unused names, and fails calls only for those that must be mistakes', () => {
  const compiled = compile({
    url: 'https://api.test/{id}?q={term}',
    body: '{"x":"{{a}}","y":"{ a }","z":"hi {you}"}',
  });
  expect(compiled.warnings.map((warning) => /\{+\w+\}+|"a"/.exec(warning)?.[0])).toEqual([
    '{id}',
    '{term}',
    '{{a}}',
    '{you}',
    '"a"',
  ]);
  expect(compiled.unfilled).toEqual(['id', 'term']);
});

it.each([
  [{}, [1, 2], 'k=1&k=2'],
  [{ explode: false }, [1, 'a,b'], 'k=1,a%2Cb'],
  [{ style: 'pipeDelimited' as const }, [1, 2], 'k=1%7C2'],
  [{ style: 'deepObject' as const }, { min: 3, in: { x: [1] } }, 'k%5Bmin%5D=3&k%5Bin%5D%5Bx%5D%5B0%5D=1'],
  [{ style: 'form' as const }, { min: 3 }, 'min=3'],
  [{}, { admin: true }, 'k=%7B%22admin%22%3Atrue%7D'],
])('writes a query value with %j', (options, a, query) => {
  expect(render({ queryParams: [{ key: 'k', value: '{a}', ...options }] }, { a }).request.url).toBe(
    `https://api.test/?${query}`,
  );
});

it('lets no value take the place of another parameter, key or cookie', () => {
  const queryParams = [
    { key: 'user', value: '1' },
    { key: 'k', value: '{a}', explode: true },
  ];
  expect(render({ queryParams }, { a: { user: 2 } }).issues).toHaveLength(1);
  expect(render({ body: '{"role":"user","{a}":"x"}' }, { a: 'role' }).issues).toHaveLength(1);
  expect(
    render({ headers: [{ key: 'Cookie', value: 'lang={a}' }] }, { a: 'en; admin=1' }).issues,
  ).toHaveLength(1);
});

it('leaves out a cookie whose value is omitted, and the header with the last of them', () => {
  const sent = (value: string, values: Record<string, Json>) =>
    render({ headers: [{ key: 'Cookie', value }] }, values).request.headers.map((header) => header.value);
  expect(sent('a={a}; v={V}; c=x{a}', { V: '2' })).toEqual(['v=2; c=x']);
  expect(sent('a={a}; v={V}', { a: '' })).toEqual(['a=']);
  expect(sent('a={a}; v={V}', {})).toEqual([]);
  expect(sent('a={a} ; ', {})).toEqual([]);
});

describe('a CSV or YAML body', () => {
  const sent = (type: string, body: string, values: Record<string, Json>) =>
    render({ headers: [{ key: 'Content-Type', value: type }], body }, values);

  it.each(['text/csv', 'application/yaml'])('is sent as it is where one value is all of it, as %s', (type) =>
    expect(sent(type, '{a}\n', { a: 'x: "1",2\ny' }).request.body).toBe('x: "1",2\ny\n'),
  );

  it.each([
    ['id;no. {a}', '1;2', 'id;"no. 1;2"'],
    ['Sum, net;{a};x', '1;2', 'Sum, net;"1;2";x'],
    ['Size 5",{a}', 'x,y', 'Size 5","x,y"'],
    ['\ufeff{a}|b', 'x|y', '\ufeff"x|y"|b'],
    ['a, "{a}"', 'x"y', 'a,"x""y"'],
    ['7, {a}', 'hi\n8,forged', '7," hi\n8,forged"'],
    ['id,name,tags\n1,{a},a;b;c;d;e;f', 'Doe, J', 'id,name,tags\n1,"Doe, J",a;b;c;d;e;f'],
    ['a,{a}', 'plain', 'a,plain'],
  ])('fills the CSV %j with %j', (body, a, expected) =>
    expect(sent('text/csv', body, { a }).request.body).toBe(expected),
  );

  it.each([
    ['k: 1 # {a}', 'x\nadmin: true'],
    ['k: [broken\nb: {a}', 'x]\nadmin: true'],
    [`k:\n${'- '.repeat(5000)}{a}`, 'x\nadmin: true'],
  ])('takes only plain words outside the values of YAML, in case %#', (body, a) => {
    expect(sent('text/yaml', body, { a }).issues).toMatchObject([{ path: ['a'] }]);
    expect(sent('text/yaml', body, { a: 'two words' }).request.body).toBe(body.replace('{a}', 'two words'));
  });

  it('refuses a value that needs quotes where the separator is unclear', () => {
    expect(sent('text/csv', '{a};1,5', { a: 'x;y' }).issues).toMatchObject([{ path: ['a'] }]);
    expect(sent('text/csv', '"{a}";1,5', { a: 'x;y' }).issues).toEqual([]);
  });

  it("keeps a caller's text as text in YAML, and lets it replace no key", () => {
    const body = 'role: user\n{a}: {a}.10';
    expect(sent('text/yml', body, { a: 1 }).request.body).toBe('role: user\n"1": "1.10"');
    expect(sent('text/yml', body, { a: 'role' }).issues).toMatchObject([{ path: ['a'] }]);
  });

  it('keeps the structure of YAML where a value is omitted', () => {
    expect(sent('text/yaml', 'k: [{a}, 1]\nport: {V}:{a}', { V: 'admin' }).request.body).toBe(
      'k: [null, 1]\nport: "admin:"',
    );
  });

  it("keeps an argument's type, and leaves a plain variable for YAML to read", () => {
    const body = 'a: {a}\nv: {V}';
    expect(sent('text/yaml', body, { a: 'no', V: '8080' }).request.body).toBe('a: "no"\nv: 8080');
    expect(sent('text/yaml', body, { a: 4, V: 'x: y' }).request.body).toBe('a: 4\nv: "x: y"');
  });
});

it('sends a JSON body as written, and no body where all of it is omitted', () => {
  expect(render({ body: '{\n  "a" : {a},\n  "b": [ ]\n}\n' }, { a: 1 }).request.body).toBe(
    '{\n  "a" : 1,\n  "b": [ ]\n}\n',
  );
  expect(render({ body: '{a}' }).request).toMatchObject({ body: null, headers: [] });
});
