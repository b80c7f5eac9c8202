import { describe, expect, it } from '@jest/globals';
import {
  BASE,
  FORM,
  INTEGERS,
  STRING,
  bodyOf,
  call,
  namesOf,
  object,
  only,
  openapi,
  param,
  post,
  problems,
  swagger,
  times,
} from './spec-support.js';

describe('parameters', () => {
  it('follows style and explode', async () => {
    const parameters = [
      param('query', 'a', INTEGERS),
      param('query', 'b', INTEGERS, { explode: false }),
      param('query', 'f', { type: 'object' }, { style: 'deepObject' }),
      param('query', 'p', INTEGERS, { style: 'pipeDelimited' }),
      param('query', 'o', { type: 'object' }),
      { in: 'query', name: 'j', content: { 'application/json': { schema: { type: 'object' } } } },
    ];
    const input = { a: [1, 2], b: [1, 2], f: { min: 3 }, p: [1, 2], o: { k: 1 }, j: { k: 1 } };
    expect(call(await only(post({ parameters })), input).url).toBe(
      `${BASE}/x?a=1&a=2&b=1,2&f%5Bmin%5D=3&p=1%7C2&k=1&j=%7B%22k%22%3A1%7D`,
    );
  });

  it('follows collectionFormat in the query and in a form', async () => {
    const parameters = [
      { in: 'query', name: 'a', ...INTEGERS },
      { in: 'query', name: 'b', ...INTEGERS, collectionFormat: 'multi' },
      { in: 'query', name: 't', ...INTEGERS, collectionFormat: 'tsv' },
      { in: 'formData', name: 'c', ...INTEGERS, collectionFormat: 'ssv', required: true },
    ];
    const tool = await only(swagger({ '/x': { post: { parameters } } }));
    expect(call(tool, { a: [1, 2], b: [1, 2], t: '1\t2', c: [1, 2] })).toMatchObject({
      url: `${BASE}/x?a=1,2&b=1&b=2&t=1%092`,
      headers: [{ key: 'Content-Type', value: FORM }],
      body: 'c=1%202',
    });
    expect(problems(tool, {})).toEqual(['"c" is required']);
  });

  it('writes simple, label and matrix path values, and those that are not declared', async () => {
    const parameters = [
      param('path', 'a', INTEGERS),
      param('path', 'b', STRING, { style: 'label' }),
      param('path', 'c', INTEGERS, { style: 'matrix' }),
    ];
    const tool = await only(openapi({ '/{a}/x{b}/y{c}/{d-d}#variant': { get: { parameters } } }));
    expect(call(tool, { a: [1, 2], b: 'json', c: [3, 4], d_d: 'a/b' }).url).toBe(
      `${BASE}/1,2/x.json/y;c=3,4/a%2Fb`,
    );
  });

  it.each([
    ['simple', false, 'R,1,G,2'],
    ['simple', true, 'R=1,G=2'],
    ['label', true, '.R=1.G=2'],
    ['matrix', false, ';c=R,1,G,2'],
    ['matrix', true, ';R=1;G=2'],
  ])('writes an object in the path (%s, explode %s)', async (style, explode, segment) => {
    const parameters = [param('path', 'c', object({ R: STRING, G: STRING }), { style, explode })];
    const tool = await only(openapi({ '/{c}': { get: { parameters } } }));
    expect(call(tool, { c_R: '1', c_G: '2' }).url).toBe(`${BASE}/${segment}`);
  });

  it('limits an exploded matrix list to one item, and says so', async () => {
    const parameters = [param('path', 'id', INTEGERS, { style: 'matrix', explode: true })];
    const tool = await only(openapi({ '/x{id}': { get: { parameters } } }));
    expect(call(tool, { id: [3] }).url).toBe(`${BASE}/x;id=3`);
    expect(problems(tool, { id: [3, 4] })).toHaveLength(1);
    expect(tool.warnings).toEqual([expect.stringContaining('one item')]);
  });

  it('inherits from the path, and sends headers and cookies but no defaults', async () => {
    const shared = { $ref: '#/components/parameters/Page', description: 'Which page' };
    const parameters = [
      param('header', 'x-mode'),
      param('cookie', 'a'),
      param('cookie', 'b'),
      param('header', 'Accept'),
    ];
    const paths = {
      '/x': { parameters: [shared, param('header', 'X-Mode', INTEGERS)], get: { parameters } },
    };
    const Page = param('query', 'page', { type: 'integer', default: 1, nullable: true });
    const tool = await only(openapi(paths, { components: { parameters: { Page } } }));
    expect(tool.arguments[0]).toEqual({
      name: 'page',
      dataType: 'NUMBER',
      description: 'Which page. Default: 1',
      required: false,
      schema: { type: 'integer' },
    });
    expect(call(tool, { x_mode: 'fast', a: '1', b: '2' })).toMatchObject({
      url: `${BASE}/x`,
      headers: [
        { key: 'x-mode', value: 'fast' },
        { key: 'Cookie', value: 'a=1; b=2' },
      ],
    });
  });

  it('sends illegal names under their originals', async () => {
    const names = [
      'page[size]',
      '$top',
      'Sent<',
      'Sent>=',
      '3d',
      '查',
      '询',
      '__proto__',
      ...times(3, (i) => 'n'.repeat(70) + i),
    ];
    const tool = await only(post({ parameters: names.map((name) => param('query', name)) }));
    expect(namesOf(tool).slice(0, 8)).toEqual([
      'page_size',
      'top',
      'Sent_lt',
      'Sent_gte',
      '_3d',
      'value',
      'query_value',
      'proto',
    ]);
    const { url } = call(tool, Object.fromEntries(namesOf(tool).map((name) => [name, 'v'])));
    expect([...new URL(url).searchParams.keys()]).toEqual(names);
  });

  it('binds a name wherever it occurs', async () => {
    const parameters = [
      param('path', 'Sid'),
      param('path', 'dir'),
      param('query', 'ids', INTEGERS),
      param('query', 'SID'),
    ];
    const paths = {
      '/{Sid}/{dir}': { post: { parameters, ...bodyOf(object({ Sid: STRING, n: INTEGERS })) } },
    };
    const bind = {
      Sid: { environment: 'SID' },
      dir: { value: 'a/b' },
      ids: { value: [1, 2] },
      n: { value: [3] },
    };
    const tool = await only(openapi(paths), { bind });
    expect(namesOf(tool)).toEqual(['query_SID']);
    expect(call(tool, {}, { SID: 'AC1' })).toMatchObject({
      url: `${BASE}/AC1/a%2Fb?ids=1&ids=2`,
      body: '{"Sid":"AC1","n":[3]}',
    });
  });
});
