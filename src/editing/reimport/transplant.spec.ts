import { expect, it } from '@jest/globals';
import { transplant } from './transplant.js';

it.each([
  ['https://a.test/v1/x/{id}', '{BASE}/x/{id}', 'https://a.test/v1/y/{id}?z=1', '{BASE}/y/{id}?z=1'],
  ['{BASE}/x', 'http://b.test:81/api/v2/x', '{BASE}/y', 'http://b.test:81/api/v2/y'],
  ['https://a.test/x', 'https://a.test/v2/x', 'https://a.test/y', 'https://a.test/v2/y'],
  ['https://a.test/x', 'https://a.test/v2/x', 'https://a.test/v2/y', 'https://a.test/v2/y'],
  ['https://a.test/v2/x', 'https://a.test/x', 'https://a.test/v2/y', 'https://a.test/y'],
  [
    '{"a":{a},"b":{b}}',
    '{"a":1,"b":{B}}',
    '{ "b": {b}, "a": {a}, "c": {a} }',
    '{ "b": {B}, "a": 1, "c": 1 }',
  ],
  ['{"a":1}', '{"a":2}', '{"z":1, "a" : 1}', '{"z":1, "a" : 2}'],
  ['{"a":{a}}', '{"a":2}', '{"a": 2, "z": 1}', '{"a": 2, "z": 1}'],
  ['{"a":1}', '{"a":2}', '{"a":3,"z":1}', undefined],
  ['{"a":1}', '{"a":2}', '{"a":3,"z":2}', undefined],
  ['{"a":1}', '{"a":2}', '[{"a":1},{"a":1}]', undefined],
])('makes the change from %s to %s in %s', (before, after, edited, expected) => {
  expect(transplant(before, after, edited)).toBe(expected);
});
