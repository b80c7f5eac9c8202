import { expect, it } from '@jest/globals';
import { parseJson, stringifyJson, type JsonObject } from '../../src/common/json.js';
import { TestSandbox } from './harness.js';
import { describeWithPython } from './python.js';

describeWithPython('calling a function', () => {
  const sandbox = new TestSandbox();

  it('keeps printed text apart from the result, and with its own call', async () => {
    const code = `
      import os, sys
      print("loading")
      def f():
          print('{"n": 0}', end=""); os.write(1, b"raw"); print("é", file=sys.stderr)
          return {"n": 1}`;
    const first = { ok: true, started: true, output: { n: 1 }, stdout: 'loading\n{"n": 0}rawé\n' };
    expect(await sandbox.run(code)).toMatchObject(first);
    expect(await sandbox.run(code)).toMatchObject({ stdout: '{"n": 0}rawé\n' });
  });

  it('turns return values into JSON', async () => {
    const output = await sandbox.output(`
      import dataclasses, datetime, decimal, enum, uuid
      @dataclasses.dataclass
      class Point:
          x: tuple
      class Speed(enum.Enum):
          SLOW = "slow"
      def f():
          return {"d": datetime.date(2030, 1, 2), "p": decimal.Decimal("1.10"), "s": {3}, "x": float("nan"),
                  "o": Point((1, Speed.SLOW)), 7: b"\\x00\\xff", "g": (n for n in (1, 2)),
                  "u": uuid.UUID(int=1), "half": "a\\ud83e\\0"}`);
    expect(output).toEqual({
      ...{ d: '2030-01-02', p: '1.10', s: [3], x: null, o: { x: [1, 'slow'] }, 7: 'AP8=', g: [1, 2] },
      ...{ u: '00000000-0000-0000-0000-000000000001', half: 'a?\0' },
    });
    expect(await sandbox.run('def f(): pass')).toMatchObject({ ok: true, output: null });
  });

  it('names a value that contains itself', async () => {
    expect(await sandbox.run('def f():\n  a = []; a.append(a); return a')).toMatchObject({
      error: { code: 'exception', message: expect.stringContaining('contains itself') },
    });
  });

  it('keeps the digits of integers and decimals', async () => {
    const long = '7'.repeat(5000);
    const output = await sandbox.output(
      `
      from decimal import Decimal
      def f(id: int, long, price: Decimal, plain): return [id + 2, long, price, type(plain[0]).__name__]`,
      {
        arguments: parseJson(
          `{"id":9007199254740993,"long":${long},"price":1.10,"plain":[0.5]}`,
        ) as JsonObject,
      },
    );
    expect(stringifyJson(output)).toBe(`[9007199254740995,${long},"1.10","float"]`);
  });

  it('passes None for an Optional without a default, under postponed hints', async () => {
    const output = await sandbox.output(`
      from __future__ import annotations
      import typing as t
      def f(a: t.Optional[int], b: str | None = None, c: "list[int]" = ()):
          return [a, b, c]`);
    expect(output).toEqual([null, null, []]);
  });

  it.each<JsonObject>([{ q: 'a' }, { q: 'a', size: null }])('applies defaults for %j', async (given) => {
    const code = 'PAGE = 25\ndef f(q: str, /, size: int = PAGE, *, shift: int = -1): return [q, size, shift]';
    expect(await sandbox.output(code, { arguments: given })).toEqual(['a', 25, -1]);
  });

  const choices = `
    from enum import Enum
    from typing import Literal, Union
    class Speed(Enum):
        SLOW = "slow"
    def f(n: Literal[1, 2], s: Speed, ref: Union[int, str]):
        return [s.name, ref]`;

  it('passes enum members', async () => {
    expect(await sandbox.output(choices, { arguments: { n: 1, s: 'slow', ref: '7' } })).toEqual([
      'SLOW',
      '7',
    ]);
  });

  it.each<[JsonObject, string]>([
    [{ n: 3, s: 'slow', ref: 1 }, 'n: expected one of [1, 2]'],
    [{ n: 1, ref: 1 }, 's: a value is required'],
  ])('refuses the arguments %j', async (given, message) => {
    const result = await sandbox.run(choices, { arguments: given });
    expect(result).toMatchObject({ error: { code: 'invalid_arguments', message } });
  });

  it('builds the hinted types, also from other files', async () => {
    const files = {
      'shapes.py': `
        from __future__ import annotations
        import dataclasses, datetime, enum, typing
        class Size(enum.Enum):
            BIG = enum.auto()
        class Stop(typing.TypedDict):
            on: datetime.date
        @dataclasses.dataclass
        class Trip:
            size: Size
            stops: list[Stop]
            back: Trip | None
            tags: set[str] = dataclasses.field(default_factory=set)`,
      'main.py': `
        from datetime import datetime
        from typing import Annotated
        from shapes import Trip
        def f(trip: Trip, at: Annotated[datetime, "When"], pair: tuple[int, float], by_id: dict[int, str]):
            return [repr(trip), at.isoformat(), repr(pair), repr(by_id)]`,
    };
    const trip = { size: 'BIG', stops: [{ on: '2030-01-02' }], tags: ['a'] };
    const given = { trip, at: '2030-01-02T03:04:05.5Z', pair: [1, 2], by_id: { 1: 'x' } };
    expect(await sandbox.output(files, { arguments: given })).toEqual([
      "Trip(size=<Size.BIG: 1>, stops=[{'on': datetime.date(2030, 1, 2)}], back=None, tags={'a'})",
      '2030-01-02T03:04:05.500000+00:00',
      '(1, 2.0)',
      "{1: 'x'}",
    ]);
  });

  it('runs async functions on one loop, with threads', async () => {
    const code = `
      import asyncio
      loops = set()
      async def f():
          loops.add(asyncio.get_running_loop())
          return await asyncio.to_thread(len, loops)`;
    expect([await sandbox.output(code), await sandbox.output(code)]).toEqual([1, 1]);
  });

  it("shows only the tenant's files and lines in a traceback", async () => {
    const result = await sandbox.run({
      'main.py': 'from lib import check\ndef f():\n    check.run()\n',
      'lib/check.py': 'def run():\n    raise ValueError("no such order")\n',
    });
    expect(result).toMatchObject({ error: { code: 'exception', message: 'ValueError: no such order' } });
    const traceback = result.ok ? '' : result.error.traceback;
    expect(traceback?.match(/File .*/g)).toEqual([
      'File "main.py", line 3, in f',
      'File "lib/check.py", line 2, in run',
    ]);
    expect(traceback).toContain('raise ValueError("no such order")');
  });

  it.each([
    ['import sys\ndef f(): sys.exit(3)', 'SystemExit: 3'],
    ['def g(): pass', 'LookupError: main.py has no function named f'],
    ['import absent', "ModuleNotFoundError: No module named 'absent'"],
  ])('reports %j', async (code, message) => {
    expect(await sandbox.run(code)).toMatchObject({ error: { code: 'exception', message } });
  });

  it('keeps files of the same name apart, and follows an edit', async () => {
    const read = (value: string) =>
      sandbox.output({ 'main.py': 'import util\ndef f(): return util.V', 'util.py': `V = "${value}"` });
    expect([await read('A'), await read('B'), await read('A'), await read('A2')]).toEqual([
      'A',
      'B',
      'A',
      'A2',
    ]);
  });

  it('runs a file that is named like a standard module', async () => {
    const files = { 'json.py': 'import json\ndef f(): return json.dumps([1])' };
    expect(await sandbox.output(files, { file: 'json.py' })).toBe('[1]');
  });

  it('runs a file saved on Windows', async () => {
    expect(await sandbox.output('\ufeffdef f():\r\n    return """a\r\nb"""\r\n')).toBe('a\nb');
  });

  it('reads data files, and empties the scratch folder between calls', async () => {
    const files = {
      'data/rates.csv': 'eur,1',
      'main.py': `
        import os, pathlib, sqlite3
        def f():
            before = os.listdir()
            os.makedirs("a/b"); sqlite3.connect("a/b/x.db").execute("create table t (n)"); open("out", "w").close()
            return [before, open("data/rates.csv").read(), (pathlib.Path(__file__).parent / "data/rates.csv").read_text()]`,
    };
    const expected = [['data'], 'eur,1', 'eur,1'];
    expect([await sandbox.output(files), await sandbox.output(files)]).toEqual([expected, expected]);
  });

  it('gives each environment its own worker', async () => {
    const code = 'import os\nKEY = os.environ["KEY"]\ndef f(): return KEY';
    expect(await sandbox.output(code, { environment: { KEY: 'one' } })).toBe('one');
    expect(await sandbox.output(code, { environment: { KEY: 'två' } })).toBe('två');
    expect(await sandbox.run(code, { environment: { KEY: 'a\0' } })).toMatchObject({
      started: false,
      error: { message: expect.stringContaining('"KEY"') },
    });
  });
});
