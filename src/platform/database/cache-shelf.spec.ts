import { expect, it } from '@jest/globals';
import { Shelf, type Touched } from './cache-shelf.js';

const change = (revision: number, touched: string[] = [], stamp = `s${revision}`) => ({
  revision,
  stamp,
  touched,
});

function given() {
  const shelf = new Shelf();
  const loaded: string[] = [];
  const take = (...keys: string[]) =>
    Promise.all(keys.map((key) => shelf.take(key, async () => loaded.push(key))));
  shelf.learn([change(1)]);
  return { shelf, loaded, take };
}

it('loads again only the rows that were written', async () => {
  const { shelf, loaded, take } = given();
  await take('tool 1', 'tool 2');
  shelf.learn([change(1), change(2, ['tool 2', 'skill 1'])]);
  await take('tool 1', 'tool 2', 'tool 2');
  expect(loaded).toEqual(['tool 1', 'tool 2', 'tool 2']);
});

it.each([
  ['it has missed changes', [change(3), change(4)]],
  ['the database has gone back', []],
  ['the database has gone back and on again', [change(1, [], 'other'), change(2)]],
])('drops everything if %s', async (_, changes) => {
  const { shelf, loaded, take } = given();
  await take('tool 1');
  shelf.learn(changes);
  await take('tool 1');
  expect(loaded).toHaveLength(2);
});

it('tells a refresh what was written since its value was made, and keeps no failure', async () => {
  const { shelf } = given();
  const refresh = (seen: string[][], touched: Touched) => [...seen, [...touched('tool')]];
  const take = () => shelf.take<string[][]>('wiring', async () => [], refresh);
  await expect(shelf.take('wiring', () => Promise.reject(new Error('away')))).rejects.toThrow('away');
  await take();
  shelf.learn([change(1), change(2, ['tool 1']), change(3, ['tool 2', 'skill 9'])]);
  await take();
  shelf.learn([change(3), change(4, ['tool 3'])]);
  expect([await take(), await take()]).toEqual(Array(2).fill([['1', '2'], ['3']]));
});
