import { expect, it } from '@jest/globals';
import { convertDocument } from './convert-document.js';
import {
  bodyOf,
  call,
  namesOf,
  noFetch,
  object,
  only,
  openapi,
  param,
  post,
  STRING,
} from './spec-support.js';

const replies = (...types: string[]) => ({
  responses: { 200: { content: Object.fromEntries(types.map((type) => [type, {}])) } },
});

it.each([
  [replies('application/json'), undefined],
  [replies('*/*', 'text/html'), undefined],
  [{ responses: { 302: {}, default: replies('application/xml').responses[200] } }, undefined],
  [replies('text/csv', 'application/json'), 'application/json'],
  [replies('application/xml', 'application/vnd.acme+json; v=2'), 'application/vnd.acme+json; v=2'],
  [replies('text/csv', 'text/plain'), 'text/csv, text/plain'],
  [{ responses: { default: { $ref: '#/components/responses/Acme' } } }, 'application/vnd.acme+json'],
  [{ responses: { 200: { $ref: '#/components/responses/Absent' } } }, undefined],
  [
    {
      ...replies('application/json'),
      parameters: [param('header', 'accept', { default: 'application/vnd.v3+json' })],
    },
    'application/vnd.v3+json',
  ],
])('asks for the type that the document answers in: %j', async (operation, accept) => {
  const components = { responses: { Acme: replies('application/vnd.acme+json').responses[200] } };
  const { headers } = await only(openapi({ '/a': { get: operation } }, { components }));
  expect(headers).toEqual(accept ? [{ key: 'Accept', value: accept }] : []);
});

it('sends what a required parameter must be anyway, and does not ask the model', async () => {
  const required = { required: true };
  const tool = await only(
    post({
      parameters: [
        param('header', 'Api-Version', { default: '2026-01' }, required),
        param('header', 'X-Format', { enum: [2] }, required),
        param('query', 'api-version', { const: 'v1' }, required),
        param('query', 'limit', { default: 10 }, required),
        param('header', 'X-Optional', { default: 'a' }),
        param('header', 'Idempotency-Key', { default: 'abc' }, required),
        param('header', 'X-Region', { enum: ['us', 'eu'], default: 'us' }, required),
      ],
    }),
  );
  expect(namesOf(tool)).toEqual(['limit', 'X_Optional', 'Idempotency_Key', 'X_Region']);
  expect([...tool.headers.slice(0, 2), tool.queryParams[0]].map((entry) => entry!.value)).toEqual([
    '2026-01',
    '2',
    'v1',
  ]);
});

it('keeps the type of an int-or-string', async () => {
  const tool = await only(post(bodyOf(object({ port: { ...STRING, format: 'int-or-string' } }))));
  expect([8080, 'http'].map((port) => JSON.parse(call(tool, { port }).body!).port)).toEqual([8080, 'http']);
});

it.each([
  ['{path}', { 'x-multi-segment': true }],
  ['{path}', { allowReserved: true }],
  ['{+path}', {}],
  ['{path+}', {}],
  ['{path=**}', {}],
])('lets %s with %j span segments', async (written, marks) => {
  const tool = await only(
    openapi({ [`/files/${written}`]: { get: { parameters: [param('path', 'path', STRING, marks)] } } }),
  );
  expect(call(tool, { path: 'docs/a b.md' }).url).toBe('https://api.test/files/docs/a%20b.md');
});

it.each([
  ['Here it is:\n```yaml\nopenapi: 3.0.0\npaths: {}\n```\n', /Markdown code fence.*line 2/],
  [
    '{\n  "openapi": "3.0.0", "x": "a // b",\n  // The paths.\n  "paths": {}\n}',
    /cannot have comments.*line 3/,
  ],
  ['openapi: 3.0.0\npaths:\n\u00a0\u00a0/a: {}\n', /no-break.*line 3/],
  ['<!DOCTYPE html>\n<html></html>', /a web page/],
])('names what is wrong with pasted text: %j', async (text, cause) => {
  await expect(convertDocument(text, {}, noFetch)).rejects.toThrow(cause);
});
