import { expect, it } from '@jest/globals';
import { readYaml } from './yaml.js';

it.each([
  ['lists', `a: 1\nk:\n${'- '.repeat(5000)}x\nz: 1`],
  ['brackets', `a: 1\nk:\n  ${'['.repeat(5000)}`],
])('refuses deeply nested %s, and says where', (_, text) => {
  expect(() => readYaml(text)).toThrow(
    expect.objectContaining({
      message: expect.stringContaining('deeper than 256'),
      place: expect.objectContaining({ line: 3 }),
    }),
  );
});

it('refuses a second document, and reads an empty text as nothing', () => {
  expect(() => readYaml('a: 1\n---\nb: 2\n')).toThrow('more than one');
  expect(readYaml('# only a comment\n')).toBeNull();
});
