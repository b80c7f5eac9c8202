import { expect, it } from '@jest/globals';
import type { RequestTemplate } from './definition.js';
import { findSecrets, hideTyped } from './secret-places.js';

function find(template: Partial<RequestTemplate>) {
  return findSecrets({
    ...{ method: 'POST', url: 'https://api.test/', headers: [], queryParams: [], body: null, form: null },
    arguments: [],
    environment: ['A', 'B', 'C'].map((name) => ({ name, source: 'AGENT', secret: false })),
    ...template,
  });
}

it('finds tokens typed into a URL and headers', () => {
  const { hidden, literals } = find({
    url: 'https://me:thr%40ee@api.test/?api_key=four&page_token=plain&key=PROJ-1',
    headers: [
      { key: 'Authorization', value: 'Bearer one' },
      { key: 'Cookie', value: 'lang=en; tz=Europe/London; sid=two; b={A}' },
      { key: 'X-Api-Key', value: '{undeclared}' },
      { key: 'X-Password', value: 'five six' },
      { key: 'Idempotency-Key', value: 'plain' },
    ],
  });
  expect(literals.sort()).toEqual(['five six', 'four', 'one', 'thr%40ee', 'two']);
  expect(hidden.url).toBe('https://me:***@api.test/?api_key=***&page_token=plain&key=PROJ-1');
  expect(hidden.headers.map(({ value }) => value)).toEqual([
    'Bearer ***',
    'lang=en; tz=Europe/London; sid=***; b={A}',
    '{undeclared}',
    '***',
    'plain',
  ]);
});

it.each([
  ['{"a":[{"b":{"password":"{A}"}}],"c":"{B}"}', { A: 'CERTAIN' }],
  ['{"token": {A}, "n": {B}}', { A: 'CERTAIN' }],
  ['{"auth":{"user":"{A}","value":{B},"other":"{C}"}}', { B: 'CERTAIN', C: 'LIKELY' }],
  ['{"api_keys":["{A}",{B}],"c":"{C}"}', { A: 'CERTAIN', B: 'CERTAIN' }],
  ['{"key":"{A}"}', { A: 'LIKELY' }],
  ['{"consumer_key":"{A}","projectKey":"{B}","sig":"{C}"}', { A: 'LIKELY', C: 'LIKELY' }],
  ['{"routing_key":"{A}","sessionid":"{B}","sort_key":"{C}"}', { A: 'LIKELY', B: 'LIKELY' }],
  ['{"Key":{"pk":{"S":"{A}"},"token":"{B}"}}', { B: 'CERTAIN' }],
  ['{"hook":"https://bob:{A}@me.test/{B}","db":"postgres://bob:{C}@db"}', { A: 'CERTAIN', C: 'CERTAIN' }],
  ['{"query":"mutation { login(password: \\"{A}\\", user: \\"{B}\\") }"}', { A: 'CERTAIN' }],
  ['{"callback":"https://me.test/?token={A}&b={B}","c":"{C}"}', { A: 'CERTAIN' }],
  ['{"callback":"https://me.test/?token=","c":"{C}"}', {}],
  ['<a:Password Type="text">{A}</a:Password><u token="{B}">{C}</u>', { A: 'CERTAIN', B: 'CERTAIN' }],
  ['<secret><![CDATA[{A}]]></secret>', { A: 'CERTAIN' }],
  ['user: {B}\npassword: {A}', { A: 'CERTAIN' }],
])('finds the secret places of the body %s', (body, names) =>
  expect(Object.fromEntries(find({ body }).names)).toEqual(names),
);

it.each([
  ['{"password":"a\\"b\\\\","n":1}', '{"password":"***","n":1}'],
  ['{"password":1234,"n":1}', '{"password":"***","n":1}'],
  ['{"a":"{\\"token\\":\\"x\\\\\\"y\\",\\"n\\":1}"}', '{"a":"{\\"token\\":\\"***\\",\\"n\\":1}"}'],
  ["{'access_token': 'abc', 'n': 1}", "{'access_token': '***', 'n': 1}"],
  ['{"access_token":"cut off', '{"access_token":"***'],
  ['Server=db;Password=abc;Port=1', 'Server=db;Password=***;Port=1'],
  ['{"db":"postgres:\\/\\/bob:abc@db\\/shop"}', '{"db":"postgres:\\/\\/bob:***@db\\/shop"}'],
  ['password: 9f86d081884c7d659a2f\nuser: bob', 'password: ***\nuser: bob'],
  ['Authorization: Bearer 9f86d081884c7d659a2f', 'Authorization: Bearer ***'],
  ['auth: token=abc', 'auth: token=***'],
  ['https://abcdef@errors.test/1', 'https://***@errors.test/1'],
])('hides the secret in %s', (text, hidden) => expect(hideTyped(text)).toBe(hidden));

it.each([
  'Invalid token: expired',
  'postgres://me@db/shop',
  'key=reports/2024/q1.pdf&a=1&key=reports/2024/first-quarter',
  '{"credentials":"include","auth":"required"}',
  'See https://shop.test, or write to ada@shop.test',
  '{"has_password":"yes","secret":false,"token":null,"max_tokens":5}',
  '{"authorization":{"id":"auth_1","amount":500,"status":"approved"}}',
  '<token/><b>text</b>',
])('leaves %s as it is', (text) => expect(hideTyped(text)).toBe(text));
