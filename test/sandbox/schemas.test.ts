import { expect, it } from '@jest/globals';
import { stringifyJson } from '../../src/common/json.js';
import { TENANT, TestSandbox, toFiles } from './harness.js';
import { describeWithPython } from './python.js';

const [string, integer, nothing] = [{ type: 'string' }, { type: 'integer' }, { type: 'null' }];
const list = (items: object) => ({ type: 'array', items });

describeWithPython('schemas from hints', () => {
  const sandbox = new TestSandbox();

  async function parameters(code: string | Record<string, string>) {
    const { functions } = await sandbox.analyze(TENANT, { files: toFiles(code) });
    return functions.find(({ name }) => name === 'f')?.parameters ?? [];
  }
  const schemas = async (code: string | Record<string, string>) =>
    (await parameters(code)).map((p) => p.schema);

  it('reads every spelling of an optional parameter', async () => {
    const found = await parameters(`
      from __future__ import annotations
      import typing as t
      def f(a: t.Optional[int], b: str | None = None, c: "list[int]" = ()): ...`);
    expect(found.map(({ schema, required }) => [schema, required])).toEqual([
      [integer, false],
      [string, false],
      [list(integer), false],
    ]);
  });

  it('keeps the values of Literal, Enum and Union', async () => {
    const found = await schemas(`
      from enum import Enum, auto
      from typing import Literal, Union
      class Speed(Enum):
          SLOW = "slow"
      class Size(Enum):
          BIG = auto()
      def f(n: Literal[1, 2], s: Speed, ref: Union[int, str], z: Size, one: Literal[Speed.SLOW, None]): ...`);
    expect(found).toEqual([
      { ...integer, enum: [1, 2] },
      { ...string, enum: ['slow'] },
      { anyOf: [integer, string] },
      { ...string, enum: ['BIG'] },
      { ...string, enum: ['slow'] },
    ]);
  });

  it('reads defaults', async () => {
    const code =
      'PAGE = 25\ndef f(q: str, /, size: int = PAGE, *, shift: int = -1, id=9007199254740993): ...';
    const found = await parameters(code);
    expect(found.map(({ required }) => required)).toEqual([true, false, false, false]);
    expect(stringifyJson(found.map((p) => p.default))).toBe('[null,25,-1,9007199254740993]');
  });

  it('reads containers, dates and aliases', async () => {
    const found = await schemas(`
      import datetime as dt
      from typing import *
      Ids = List[Optional[int]]
      def f(rows: list, m: dict[str, int], p: tuple[int, str], s: set[dt.date], ids: Ids, anything): ...`);
    expect(found).toEqual([
      list({}),
      { type: 'object', additionalProperties: integer },
      { ...list({ anyOf: [integer, string] }), minItems: 2, maxItems: 2 },
      list({ ...string, format: 'date' }),
      list({ anyOf: [integer, nothing] }),
      {},
    ]);
  });

  it('reads Annotated', async () => {
    const found = await parameters(`
      from typing import Annotated
      from pydantic import Field
      def f(a: Annotated[str, "The city"], b: Annotated[int | None, Field(ge=1, description="Seats")]): ...`);
    expect(found).toMatchObject([
      { schema: string, description: 'The city', required: true },
      { schema: { ...integer, minimum: 1 }, description: 'Seats', required: false },
    ]);
  });

  it('reads records from other files', async () => {
    const found = await schemas({
      'shop/__init__.py': 'from .models import Lead',
      'shop/models.py': `
        import dataclasses, pydantic
        from typing import ClassVar, Required, TypedDict
        class Named(pydantic.BaseModel):
            name: str = pydantic.Field(..., alias="fullName", max_length=9)
        class Lead(Named):
            """A lead."""
            KIND: ClassVar[str] = "lead"
            age: int = 0
        @dataclasses.dataclass
        class Box:
            size: int
            note: str | None
            tags: list[str] = dataclasses.field(default_factory=list)
        class Filter(TypedDict, total=False):
            q: Required[str]
            page: int`,
      'main.py':
        'import shop.models as m\nfrom shop import Lead\ndef f(a: Lead, b: m.Box, c: "m.Filter"): ...',
    });
    const record = (properties: object, required: string) => ({
      type: 'object',
      properties,
      required: [required],
    });
    expect(found).toEqual([
      record({ fullName: { ...string, maxLength: 9 }, age: integer }, 'fullName'),
      record({ size: integer, note: { anyOf: [string, nothing] }, tags: list(string) }, 'size'),
      record({ q: string, page: integer }, 'q'),
    ]);
  });

  it('bounds recursive and fanned-out types', async () => {
    const levels = Array.from(
      { length: 30 },
      (_, n) => `T${n + 1} = tuple[list[T${n}], dict[str, T${n}], T${n}]`,
    );
    const [tree, wide, loop] = await schemas(
      [
        'from typing import TypedDict',
        'class Part(TypedDict):\n  parts: list["Part"]',
        ...['T0 = int', ...levels, 'A = "B"', 'B = A', 'def f(tree: Part, wide: T30, loop: A): ...'],
      ].join('\n'),
    );
    const part = (items: object) => ({
      type: 'object',
      properties: { parts: list(items) },
      required: ['parts'],
    });
    expect([tree, loop]).toEqual([part(part({})), {}]);
    expect(JSON.stringify(wide).length).toBeLessThan(50_000);
  });
});
