import { expect, it } from '@jest/globals';
import { parseJson, stringifyJson } from './json.js';

it.each([
  '[9007199254740993,-123456789012345678901234567890,1.10,1e400,1E+2,-0,0.1,7]',
  '{"1.10":"9007199254740993","\\"":"\\\\","__proto__":{"digits":1.0}}',
])('keeps %s as it is', (text) => {
  expect(stringifyJson(parseJson(text))).toBe(text);
});

it('accepts only JSON', () => {
  expect(() => parseJson('{1.10:2}')).toThrow('JSON');
});
