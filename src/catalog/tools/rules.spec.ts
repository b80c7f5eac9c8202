import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { type Json, type JsonObject, parseJson } from '../../common/json.js';
import { demandOf } from './approval.js';
import { checkCondition } from './check-condition.js';
import { isSurelyFalse } from './condition.js';
import { checkOnce, renderKey } from './once.js';

const passes = (when: string, values: string) => isSurelyFalse(when, parseJson(values) as JsonObject);

describe('a condition', () => {
  it.each([
    ['amount > `100`', '{"amount": 100}'],
    ['amount > `100`', '{"amount": 100.00}'],
    ["mode == 'live'", '{"mode": "test"}'],
    ["mode == 'live' && amount > `100`", '{"mode": "test", "amount": 500}'],
    ['sum(items[*].price) > `100`', '{"items": [{"price": 60}, {"price": 40}]}'],
    ['length(items[?price > `100`]) > `0`', '{"items": [{"price": 60}]}'],
    ["!contains(['EUR', 'USD'], currency)", '{"currency": "EUR"}'],
    ['id != `9007199254740993`', '{"id": 9007199254740993}'],
    ['urgent', '{"urgent": false}'],
    ['"order-total" > `5`', '{"order-total": 1}'],
  ])('%s lets %s pass', (when, values) => expect(passes(when, values)).toBe(true));

  it.each([
    ['amount > `100`', '{"amount": 100.01}'],
    ['amount > `100`', '{"amount": 100.00000000000000001}'],
    ['amount > `100`', '{"amount": 1e999}'],
    ['amount > `100`', '{}'],
    ['amount > `100`', '{"amount": null}'],
    ['amount > `100`', '{"amount": "5"}'],
    ['amount > `100`', '{"amount": [5]}'],
    ["mode == 'live'", '{}'],
    ["mode == 'live'", '{"mode": ["live"]}'],
    ['amount == `500`', '{"amount": "500"}'],
    ['ids == `[1]`', '{"ids": ["1"]}'],
    ["mode == 'live' && amount > `100`", '{"mode": "test"}'],
    ["mode == 'live' ? amount > `100` : `false`", '{"mode": "test"}'],
    ["order.mode == 'live'", '{"order": {}}'],
    ["order.mode == 'live'", '{"order": "live"}'],
    ["order.constructor == 'live'", '{"order": {}}'],
    ["items[0] == 'live'", '{"items": []}'],
    ['sum(items[*].price) > `100`', '{"items": [{"price": 60}, {"cost": 400}]}'],
    ['length(items[?price > `100`]) > `0`', '{"items": [{"price": "600"}]}'],
    ['length(map(&(price > `1`), items)) > `5`', '{"items": [{}]}'],
    ['contains(`[500]`, amount)', '{"amount": "500"}'],
    ['not_null(amount, `0`) > `100`', '{}'],
    ['to_number(amount) > `100`', '{"amount": "lots"}'],
    ['id != `9007199254740993`', '{"id": 9007199254740992}'],
    ['note', '{"note": ""}'],
  ])('%s makes %s wait', (when, values) => expect(passes(when, values)).toBe(false));

  it.each([
    ['amount > 100', 10, '100 cannot stand here'],
    ['amount >', 9, 'ends too soon'],
    ['amount > `1` && || mode', 17, '|| cannot stand here'],
    ["mode = 'live'", 6, 'compare with =='],
    ["mode === 'live'", 8, 'compare with =='],
    ["mode == 'live", 9, 'not closed'],
    ['mode == `live`', 9, '`live` cannot stand here'],
    ['mode == "live"', 9, '"live" is not an argument'],
    ["mode == 'amout' || amout > `1`", 20, '"amout" is not an argument'],
    ['@.total > `1`', 3, '"total" is not an argument'],
    ['items[?price > $.limit]', 18, '"limit" is not an argument'],
    ['{a: total}.a', 5, '"total" is not an argument'],
    ['size(items) > `1`', 1, 'no function size'],
    ['let $a = amount in $a', 8, 'compare with =='],
    ['$a > `1`', 1, 'variables'],
  ])('%s is refused at position %i', (when, position, problem) => {
    expect(checkCondition(when, ['amount', 'mode', 'items'])).toEqual({
      at: position - 1,
      problem: expect.stringContaining(problem),
    });
  });

  it.each([
    'items[?price > `1`].sku | length(@) > `0`',
    'max_by(items, &price).price > amount',
    "mode == 'a=b'",
    'items[0].x.y',
  ])('%s reads only arguments', (when) =>
    expect(checkCondition(when, ['amount', 'mode', 'items'])).toBeUndefined(),
  );
});

it('among the rules that hold, staff beats the host and the shortest wait counts', () => {
  const rules = [
    { when: null, by: 'HOST', expiresInSeconds: 60 },
    { when: 'amount > `100`', by: 'STAFF', expiresInSeconds: 600 },
  ] as const;
  const demand = (amount: number) => demandOf([...rules], new Map([['amount', amount]]));
  expect([demand(5), demand(500)]).toEqual([
    { by: 'HOST', expiresInSeconds: 60 },
    { by: 'STAFF', expiresInSeconds: 60 },
  ]);
});

describe('a business key', () => {
  const keyOf = (key: string, values: string) =>
    renderKey(
      { key, windowSeconds: null },
      new Map(Object.entries(parseJson(values) as Record<string, Json>)),
    );
  const countOf = (values: string[]) =>
    new Set(values.map((value) => keyOf('r:{id}', `{"id": ${value}}`))).size;

  it('compares by value', () => {
    expect(countOf(['50', '50.0', '"50"', '"50.00"', '5e1', '500E-1'])).toBe(1);
    expect(countOf(['-0.05', '-5e-2', '-0.050', '"-0.05"'])).toBe(1);
    expect(countOf(['1e999', '10e998'])).toBe(1);
    expect(countOf(['"1.10"', '"1.1"', '"12e3"', '"12000"', '"0e1"', '"0e2"'])).toBe(6);
    expect(countOf(['0', '-0', '0.00', '"0"'])).toBe(1);
    expect(countOf(['{"a": 1, "b": [2]}', '{"b": [2.0], "a": "1"}'])).toBe(1);
    expect(keyOf('r:{a}', '{"a": 1}')).toBe(keyOf('r:{b}', '{"b": 1}'));
    const different = [
      '5',
      '50',
      '0.5',
      '-5',
      '"05"',
      '"5 "',
      '[5]',
      '"[5]"',
      '9007199254740992',
      '9007199254740993',
    ];
    expect(countOf(different)).toBe(different.length);
  });

  it('keeps its parts apart', () => {
    const part = fc.string({ unit: fc.constantFrom('a', ':', '"', ',', '\\'), maxLength: 3 });
    const render = (a: string, b: string) => keyOf('{a}:{b}', JSON.stringify({ a, b }));
    fc.assert(
      fc.property(part, part, part, (a, b, c) => render(`${a}:${b}`, c) !== render(a, `${b}:${c}`)),
      { seed: 1 },
    );
  });

  it.each([
    ['r:{orderID}', 'position 3: {orderID} is neither'],
    ['r:{id', 'position 3: this {'],
    ['r:{{id}}', 'position 3: this {'],
    ['{id}}', 'position 5: this }'],
    ['{id}:{$userid}', 'position 6: {$userid} is neither'],
  ])('%s is refused', (key, message) => {
    expect(
      checkOnce({ key, windowSeconds: null }, [{ name: 'id', dataType: 'ANY', required: true }]),
    ).toMatchObject([{ path: ['once', 'key'], message: expect.stringContaining(message) }]);
  });
});
