import { expect, it } from '@jest/globals';
import { parseJson, stringifyJson } from '../../common/json.js';
import { applyFilter, FilterTimeoutError } from './response-filter.js';

// As doubles, these three are one number or neighbours.
const ITEMS = parseJson(
  '[{"id":9007199254740993,"p":1.10},{"id":9007199254740992,"p":0.5},{"id":9007199254740994,"p":3}]',
);

it.each([
  ['[].id', '[9007199254740993,9007199254740992,9007199254740994]'],
  ['[?id == `9007199254740993`].p', '[1.1]'],
  ['[?p > `1`].id', '[9007199254740993,9007199254740994]'],
  ['sort_by(@, &id)[].id', '[9007199254740992,9007199254740993,9007199254740994]'],
  ['[0].to_string(id)', '"9007199254740993"'],
  ["[0].['`1`', nothing]", '["`1`",null]'],
])('%s keeps digits', (expression, result) => {
  expect(stringifyJson(applyFilter(expression, ITEMS, 5000))).toBe(result);
});

it('gives up on an expression whose result explodes', () => {
  expect(() => applyFilter(Array(60).fill('[@,@]').join('|'), 1, 100)).toThrow(FilterTimeoutError);
});
