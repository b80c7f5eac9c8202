import { beforeAll, expect, it } from '@jest/globals';
import type { Schemas, Toolyard } from '../../sdk/src/index.js';
import { toFiles } from '../sandbox/harness.js';
import { describeWithPython } from '../sandbox/python.js';
import { eventually } from '../support/eventually.js';
import { useService } from '../support/service.js';

const REQUIREMENTS = [
  'langchain-core==1.9.8',
  'fastmcp==4.2.12',
  'openai-agents==0.30.0',
  'pydantic-ai-slim==2.85.0',
  'pydantic==2.14.4',
];

const FILES = toFiles({
  'with_langchain.py': `
    from typing import Annotated
    from langchain_core.tools import InjectedToolArg, tool
    from pydantic import BaseModel, Field
    class Sum(BaseModel):
        a: int = Field(description="The first.", le=9)
        b: int = Field(5)
    @tool("adder", description="Adds.", args_schema=Sum)
    def add(a, b): return a + b
    @tool
    async def whose(who: Annotated[str, InjectedToolArg]):
        """Says who."""
        return who
    def helper(): ...`,
  'with_fastmcp.py': `
    from fastmcp import Context, FastMCP
    mcp = FastMCP("shop")
    @mcp.tool(name="shouter", description="Shouts.")
    async def shout(text: str, ctx: Context):
        await ctx.info("shouting")
        return text.upper()
    @mcp.tool(auth=lambda context: False)
    def wipe(): ...`,
  'with_agents.py': `
    from agents import RunContextWrapper, function_tool
    def doubled(function):
        def wrapper(n: int): return 2 * function(n)
        return wrapper
    @function_tool(name_override="twice", description_override="Doubles.")
    @doubled
    def same(n: int): return n
    @function_tool
    async def weather(ctx: RunContextWrapper[None], city: str): return f"Sun in {city}"
    @function_tool(needs_approval=True)
    def cancel(order: int): return order`,
  'with_pydantic_ai.py': `
    from pydantic_ai import Agent, RunContext
    agent = Agent("test")
    @agent.tool
    def player(ctx: RunContext[str]): return ctx.deps
    @agent.tool_plain(name="dice")
    def roll(sides: int): return sides
    @agent.tool_plain(requires_approval=True)
    def erase(path: str): return path`,
  'with_aliases.py': `
    from typing import Annotated
    import pydantic
    from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, v1
    from pydantic.alias_generators import to_camel
    class Page(BaseModel):
        model_config = ConfigDict(alias_generator=to_camel)
        page_size: int = 10
    class Query(BaseModel):
        pages: list[Page] = []
        by_name: dict[str, Page | None] = {}
        chosen: int = Field(0, validation_alias=AliasChoices("x", "y"))
        deep: int = Field(0, validation_alias=AliasPath("outer", 1))
        noted: Annotated[int, Field(alias="Noted")] = 0
        plain: int = Field(0, alias="Plain")
    class Old(v1.BaseModel):
        page_size: int = 10
        class Config:
            alias_generator = to_camel
    @pydantic.dataclasses.dataclass(config=ConfigDict(alias_generator=to_camel))
    class Data:
        page_size: int = 10
    class Outer(BaseModel):
        page: Page
        @pydantic.field_validator("page", mode="before")
        @classmethod
        def renamed(cls, page): return {"pageSize": page["old"]}
    class Loose(BaseModel):
        model_config = ConfigDict(extra="ignore")
        a: int = 1
    def reshaped(outer: Outer, loose: Loose): return [outer.page.page_size, loose.a]
    def sizes(page: Page, old: Old, data: Data): return [each.page_size for each in (page, old, data)]
    def search(query: Query): return query`,
});

describeWithPython('tools that were written for the real frameworks', () => {
  const service = useService();
  let client: Toolyard;
  let module: Schemas['Module'];
  const toolOf = (name: string) => module.tools.find((tool) => tool.function === name)!;
  const run = (name: string, values = {}) => client.tools.test(toolOf(name).id, { values });

  beforeAll(async () => {
    ({ client } = await service().newTenant());
    const source = { files: FILES, requirements: REQUIREMENTS };
    const { functions } = await client.modules.analyze(source);
    const tools = functions.flatMap(({ name, isHelper }) => (isHelper ? [] : { function: name }));
    const { id } = await client.modules.create({ name: 'frameworks', ...source, tools });
    module = await eventually(async () => {
      const read = await client.modules.get(id);
      expect(read.build.status).not.toBe('INSTALLING');
      return read;
    }, 600_000);
  });

  it('builds, with every file imported to its end', () => {
    expect(module.build).toMatchObject({ status: 'READY', cause: null });
    expect(module.build.log).not.toMatch(/ERROR|Not checked/);
    expect(module.alerts.filter(({ code }) => code === 'missing_requirement')).toEqual([]);
  });

  it("takes the decorators' names, texts and guards", () => {
    expect(toolOf('helper')).toBeUndefined();
    expect(toolOf('add')).toMatchObject({ callName: 'adder', description: 'Adds.' });
    expect(toolOf('add').arguments[0]).toMatchObject({ description: 'The first.', schema: { maximum: 9 } });
    expect(toolOf('shout')).toMatchObject({ callName: 'shouter', arguments: [{ name: 'text' }] });
    expect(toolOf('same')).toMatchObject({ callName: 'twice', description: 'Doubles.' });
    const having = (test: (tool: Schemas['Tool']) => unknown) =>
      module.tools
        .filter(test)
        .map(({ name }) => name)
        .sort();
    expect(having(({ approval }) => approval)).toEqual(['cancel', 'erase']);
    expect(having(({ status }) => status === 'PAUSED')).toEqual(['wipe']);
  });

  it.each([
    ['add', { a: 2, b: 3 }, 5],
    ['add', { a: 2 }, 7],
    ['reshaped', { outer: { page: { old: 7 } }, loose: { other: 1 } }, [7, 1]],
    ['shout', { text: 'hi' }, 'HI'],
    ['same', { n: 4 }, 8],
    ['weather', { city: 'Oslo' }, 'Sun in Oslo'],
    ['cancel', { order: 7 }, 7],
    ['roll', { sides: 6 }, 6],
    ['sizes', { page: { page_size: 50 }, old: { page_size: 51 }, data: { page_size: 52 } }, [50, 51, 52]],
  ])('runs %s', async (name, values, data) => {
    expect(await run(name, values)).toMatchObject({ error: null, data });
  });

  it('holds a call for the approval that the decorator asks for', async () => {
    expect((await client.tools.execute(toolOf('cancel').id, { arguments: { order: 7 } })).status).toBe(
      'AWAITING_APPROVAL',
    );
  });

  it.each([
    ['whose', 'who', 'with_langchain.py', 10],
    ['player', 'ctx', 'with_pydantic_ai.py', 4],
  ])('hides and flags what it cannot give %s', async (name, parameter, file, line) => {
    expect(toolOf(name).arguments).toEqual([]);
    expect(module.alerts).toContainEqual(expect.objectContaining({ code: 'unfilled_parameter', file, line }));
    expect((await run(name)).error?.message).toContain(`cannot fill ${parameter}`);
  });

  it('drops no value under any kind of alias', async () => {
    const nested = {
      pages: [{ page_size: 1 }],
      by_name: { a: { page_size: 2 } },
      chosen: 3,
      deep: 4,
      noted: 5,
    };
    expect((await run('search', { query: { ...nested, Plain: 6 } })).data).toEqual({ ...nested, plain: 6 });
    await expect(run('search', { query: { pages: [{ size: 1 }] } })).rejects.toThrow(
      'Page has no field named size',
    );
  });
});
