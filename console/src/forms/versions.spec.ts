import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { markNewRows, withPreviousName } from './row-marks';
import { afterSave, findClashes, settle, startFrom } from './versions';

type Row = { name: string; id?: number; source?: string; value?: string; hasValue?: boolean };
type Form = { text?: string; tags?: string[]; states?: string[]; rows?: Row[]; trigger?: object };

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

/** I edit a read, and then learn of what someone else has saved. */
function meet(read: Form, edit: (value: Form) => Form, theirs: Form) {
  const { base } = startFrom(1, read);
  const rival = { stored: 2, base: startFrom(2, theirs, base).base, chosen: {} };
  const versions = { stored: 1, base, value: markNewRows(edit(base)), rival };
  const clashes = findClashes(versions);
  const choosing = (side: 'mine' | 'theirs') => {
    const chosen = Object.fromEntries(clashes.map(({ id }) => [id, side]));
    return settle({ ...versions, rival: { ...rival, chosen } }).value;
  };
  return { clashes, choosing };
}

describe('two edits of one draft', () => {
  it('lose nothing that either side did to different rows, and clash exactly where they differ on one', () => {
    // Each name is absent, or has one of two values, in each of the three versions.
    const cell = fc.constantFrom(undefined, 'x', 'y');
    const table = fc.array(fc.tuple(cell, cell, cell), { maxLength: 6 });
    fc.assert(
      fc.property(table, (cells) => {
        const rowsOf = (pick: (versions: (string | undefined)[]) => string | undefined) =>
          cells.flatMap((versions, index) =>
            pick(versions) ? [{ name: `n${index}`, value: `${pick(versions)}${index}` }] : [],
          );
        const edit = ({ rows }: Form) => ({
          rows: rowsOf(([, mine]) => mine).map((row) => ({
            ...rows!.find(({ name }) => name === row.name),
            ...row,
          })),
        });
        const { clashes, choosing } = meet({ rows: rowsOf(([base]) => base) }, edit, {
          rows: rowsOf(([, , theirs]) => theirs),
        });
        const sorted = ({ rows }: Form) => plain(rows!.toSorted((a, b) => a.name.localeCompare(b.name)));

        expect(clashes).toHaveLength(cells.filter((versions) => new Set(versions).size === 3).length);
        expect(sorted(choosing('mine'))).toEqual(
          rowsOf(([base, mine, theirs]) => (mine === base ? theirs : mine)),
        );
        expect(sorted(choosing('theirs'))).toEqual(
          rowsOf(([base, mine, theirs]) => (theirs === base ? mine : theirs)),
        );
      }),
      { seed: 13, numRuns: 500 },
    );
  });

  it('join sets of words, but neither two lists of states nor two triggers', () => {
    const read = { tags: ['a', 'b'], states: ['a', 'b'], trigger: { type: 'IN_STATE' } };
    const { clashes, choosing } = meet(
      read,
      () => ({ tags: ['a', 'c'], states: ['a'], trigger: { type: 'ON_EVENT' } }),
      {
        tags: ['a', 'b', 'd'],
        states: ['b'],
        trigger: { type: 'IN_STATE', states: ['a'] },
      },
    );
    expect(clashes.map(({ place }) => place)).toEqual([['states'], ['trigger']]);
    expect(choosing('mine')).toEqual({ tags: ['a', 'd', 'c'], states: ['a'], trigger: { type: 'ON_EVENT' } });
  });

  it('clash where one changes a value and the other what decides whether it counts', () => {
    const row = { name: 'A', source: 'TOOL' };
    const type = ({ rows }: Form) => ({ rows: [{ ...rows![0]!, value: 'typed' }] });
    const { clashes, choosing } = meet({ rows: [row] }, type, { rows: [{ ...row, source: 'AGENT' }] });
    expect(clashes).toHaveLength(1);
    expect(plain(choosing('mine').rows)).toEqual([{ ...row, value: 'typed' }]);
    expect(plain(choosing('theirs').rows)).toEqual([{ ...row, source: 'AGENT' }]);
  });

  it('agree where both gave a row the same new name, as after a save whose reply was lost', () => {
    const rename = ({ rows }: Form) => ({ rows: [{ ...rows![0]!, name: 'B' }] });
    const { clashes, choosing } = meet({ rows: [{ name: 'A', hasValue: true }] }, rename, {
      rows: [{ name: 'B', hasValue: true }],
    });
    expect(clashes).toEqual([]);
    expect(plain(choosing('mine').rows!.map(withPreviousName))).toEqual([{ name: 'B', hasValue: true }]);
  });

  it('do not claim that a row which the other side removed still has its secret', () => {
    const rename = ({ rows }: Form) => ({ rows: [{ ...rows![0]!, name: 'B' }] });
    const { choosing } = meet({ rows: [{ id: 4, name: 'A', hasValue: true }] }, rename, { rows: [] });
    expect(plain(choosing('mine').rows!.map(withPreviousName))).toEqual([{ name: 'B' }]);
  });
});

it('carries a secret through a second rename that was typed while the first was being saved', () => {
  const { base } = startFrom(1, { text: 'a', rows: [{ name: 'A', hasValue: true }] });
  const sent = { ...base, rows: [{ ...base.rows[0]!, name: 'AB' }] };
  const typed = { text: 'ab', rows: [{ ...sent.rows[0]!, name: 'ABC' }] };
  const { value } = afterSave(sent, typed, 2, { text: 'a', rows: [{ name: 'AB', hasValue: true }] });
  expect(value.text).toBe('ab');
  expect(plain(value.rows.map(withPreviousName))).toEqual([
    { name: 'ABC', previousName: 'AB', hasValue: true },
  ]);
});
