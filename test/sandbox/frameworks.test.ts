import { expect, it } from '@jest/globals';
import { TENANT, TestSandbox, toFiles } from './harness.js';
import { describeWithPython } from './python.js';

describeWithPython('code that was written for a framework', () => {
  const sandbox = new TestSandbox();
  const analyze = (code: string) => sandbox.analyze(TENANT, { files: toFiles(code) });

  it.each([
    ['if os.getenv("X"): ...', true],
    ['on = os.getenv("X") == "1"', true],
    ['on = os.environ.get("X") in ("1", "yes")', true],
    ['on = bool(os.getenv("X"))', true],
    ['x = os.getenv("X")\nif x is not None: print(x)', true],
    ['if x := os.getenv("X"): print(x)', true],
    ['def f():\n  x = os.getenv("X")\n  if not x: return "Not set"', true],
    ['class A:\n  def f(self): self.x = os.getenv("X")\n  def g(self): return 1 if self.x else 2', true],
    ['if os.getenv("X"): print(os.environ["X"])', true],
    ['x = int(os.getenv("X")) if "X" in os.environ else 1', true],
    ['try: x = os.environ["X"]\nexcept KeyError: x = 1', true],
    ['if os.getenv("X"): raise ValueError', true],
    ['if os.getenv("X") == "off": raise ValueError', true],
    ['print("Bearer " + os.getenv("X"))', false],
    ['x = os.getenv("X")\nif not x: raise ValueError', false],
    ['x = os.getenv("X")\nif x is None: sys.exit(1)', false],
    ['x = os.getenv("X")\nassert x', false],
    ['if "a" in os.getenv("X"): ...', false],
    ['try: x = os.environ["X"]\nexcept KeyError: raise ValueError', false],
    ['def f():\n  x = os.getenv("X")\n  return x.lower()\ndef g(x):\n  if x: ...', false],
  ])('reads %j, and finds the variable optional: %s', async (code, optional) => {
    expect((await analyze(`import os, sys\n${code}`)).environment).toMatchObject([{ name: 'X', optional }]);
  });

  it.each([
    ['@tool("adder", description="Adds.")', '', { name: 'adder', approval: false, guards: [] }],
    ['@mcp.tool(name="adder", enabled=True, auth=None)', '', { name: 'adder', guards: [] }],
    ['@function_tool(name_override="adder", needs_approval=ask)', '', { name: 'adder', approval: true }],
    ['@function_tool(needs_approval=False)', '', { approval: false }],
    ['@tool(requires_confirmation=True)', '', { approval: true }],
    ['@ai_function(approval_mode="never_require")', '', { approval: false }],
    ['@careful', 'careful = function_tool(needs_approval=True)', { approval: true }],
    [
      '@function_tool(is_enabled=False, tool_input_guardrails=[g])',
      '',
      { guards: ['is_enabled', 'tool_input_guardrails'] },
    ],
    ['@agent.tool_plain(prepare=only_admins)', '', { guards: ['prepare'] }],
    ['@tool(**options)', '', { guards: ['**options'] }],
    ['', 'Agent(tools=[Tool(f, requires_approval=True)])', { approval: true }],
    ['', 'StructuredTool.from_function(func=f, name="adder")', { name: 'adder' }],
    ['', 'mcp.tool(auth=admins)(f)', { guards: ['auth'] }],
    ['', 'mcp.add_tool(f)', { name: '' }],
    ['', 'FunctionToolset(tools=[f], requires_approval=True, name="all")', { name: '', approval: true }],
    ['', 'ALL = [f]\nFunctionToolset(ALL, requires_approval=True)', { approval: true }],
    ['@ts.tool_plain', 'ts = FunctionToolset(requires_approval=True)', { approval: true }],
    ['@mcp.tool', 'mcp = FastMCP("shop", auth=staff, dependencies=["a"])', { name: '', guards: ['auth'] }],
    ['@admin', 'from functools import partial\nadmin = partial(mcp.tool, auth=staff)', { guards: ['auth'] }],
    ['', 'for each in [f]: mcp.tool(each, auth=staff)', { guards: ['auth'] }],
    ['', '[mcp.tool(auth=staff)(each) for each in (f,)]', { guards: ['auth'] }],
    ['@_risky', 'def _risky(g): return function_tool(g, needs_approval=True)', { approval: true }],
    ['', 'Agent(role="Clerk", tools=[f], **more)', { guards: [] }],
    ['@tool', 'def _ask(name, **more): client.call_tool(name, auth=1, **more)', { guards: [] }],
    ['@tool(name="a\\x00b\\ud800")', '', { name: 'a b?' }],
  ])('reads the mark %j %j', async (above, below, mark) => {
    const { functions } = await analyze(`${above}\ndef f(): ...\ndef helper(): ...\n${below}`);
    expect(functions).toMatchObject([
      { name: 'f', mark },
      { name: 'helper', isHelper: true },
    ]);
    expect(functions[0]).not.toHaveProperty('isHelper');
  });

  it.each([
    'mcp.tool(globals()["f"], auth=staff)',
    'ALL = []\nALL.append(f)\nFunctionToolset(tools=ALL, requires_approval=True)',
    'for each in _find(): mcp.add_tool(each, needs_approval=True)',
    'import pydantic_ai\ntoolset.approval_required()',
  ])('pauses what %j may guard', async (code) => {
    const { functions, alerts } = await analyze(`def f(): ...\n${code}`);
    expect(functions[0]?.mark?.guards).toEqual([expect.stringContaining('cannot tell')]);
    expect(alerts.map(({ code }) => code)).toContain('unsupported_guard');
  });

  it.each([
    ['class A(Checked): ...', true],
    ['class A(BaseModel):\n  n: list["Checked"]', true],
    ['N = Annotated[int, AfterValidator(abs)]\nclass A(BaseModel):\n  n: N', true],
    ['class A(BaseModel):\n  n: int', false],
  ])('reads the args_schema %j, and finds a validator: %s', async (model, isFound) => {
    const { functions } = await analyze(
      'from pydantic import AfterValidator, BaseModel, field_validator\n' +
        'class Checked(BaseModel):\n  n: int\n  @field_validator("n")\n  def check(cls, n): ...\n' +
        `${model}\n@tool(args_schema=A)\ndef f(n): ...`,
    );
    expect(functions[0]?.mark?.guards).toEqual(isFound ? ['the validators of args_schema'] : []);
  });

  it.each([
    'from faults import InjectedFault\ndef f(a: InjectedFault = None): ...',
    'from money import CurrentRate\ndef f(a=CurrentRate()): ...',
    'class Tools:\n  def __init__(self, client): ...\n  def fetch(self): ...\ndef f(a): ...',
    '@dataclass\nclass Tools:\n  client: str\n  def fetch(self): ...\ndef f(a): ...',
  ])('finds no framework in %j', async (code) => {
    const { functions } = await analyze(code);
    expect(functions).toMatchObject([{ name: 'f', parameters: [{ name: 'a', system: false }] }]);
    expect(functions[0]).not.toHaveProperty('isHelper');
  });

  it.each([
    ['who: Annotated[str, InjectedToolArg]', 'who', 'missing'],
    ['who: Annotated[str, InjectedState("who")] = "nobody"', 'who', 'default'],
    ['who: "Optional[RunContextWrapper[int]]"', '1', 'none'],
    ['who: int = Depends(user)', 'who', 'missing'],
    ['who: Context', 'who.sample()', 'missing'],
    ['who: Context', 'who.info("x")', 'log'],
    ['who: Annotated[str, InjectedToolCallId]', 'who', 'tool_call_id'],
    ['who: Annotated[str, "RunContext"]', 'who', undefined],
  ])('fills %j', async (parameter, body, fill) => {
    const { functions, alerts } = await analyze(
      `from fastmcp import Context\n@tool\ndef f(\n${parameter}): ${body}`,
    );
    expect(functions[0]?.binding?.injected?.who).toBe(fill);
    expect(functions[0]?.parameters[0]?.system).toBe(fill !== undefined);
    expect(alerts.filter(({ code }) => code === 'unfilled_parameter').map(({ line }) => line)).toEqual(
      ['missing', 'default', 'none'].includes(fill ?? '') ? [4] : [],
    );
  });

  it('names the tools that it cannot reach', async () => {
    const { alerts } = await analyze(
      'def _add(mcp):\n  @mcp.tool\n  def inner(): ...\nclass Sum(BaseTool): ...\nclass Pipe:\n  def pipe(self): ...',
    );
    expect(alerts).toMatchObject([3, 4, 5].map((line) => ({ code: 'unreachable_tool', line })));
  });

  it('warns of the variables that a settings class reads', async () => {
    const { alerts } = await analyze('class Settings(BaseSettings):\n  token: str');
    expect(alerts).toMatchObject([{ code: 'undeclared_environment', line: 1 }]);
  });

  it("gives a marked function none of its neighbours' variables", async () => {
    const { functions } = await analyze(`
      import os
      @tool
      def a(): return os.environ["A"]
      class Tools:
          def b(self): return self._key()
          def c(self): ...
          def _key(self): return os.environ["B"]`);
    expect(functions.map(({ environment }) => environment.map(({ name }) => name))).toEqual([
      ['A'],
      ['B'],
      [],
    ]);
  });

  it('runs every decorator that leaves something to call, and passes the arguments through it', async () => {
    const code = `
      def tool(function): return object()
      def doubled(function):
          return lambda *args, **kwargs: 2 * function(*args, **kwargs)
      @tool
      @doubled
      def f(a: int, b: int = 1): return a + b
      class Tools:
          @doubled
          def method(self, b: int = 1): return b
          @staticmethod
          @doubled
          def static(b: int = 1): return b`;
    const { functions } = await analyze(code);
    const outputs = functions
      .filter(({ mark }) => mark)
      .map(({ name, binding }) =>
        sandbox.output(code, { function: name, binding, arguments: { a: 1, b: 20 } }),
      );
    expect(await Promise.all(outputs)).toEqual([42, 40, 40]);
  });

  it.each([
    ['lambda heap, *a, **k: f(*a, **k)', '', '"ok"', {}, 'ok'],
    ['lambda *a, **k: f(*a, db="DB", **k)', 'db=None, n=1', '[db, n]', { n: 2 }, ['DB', 2]],
    ['lambda **k: f("DB", **k)', 'db, n=1', '[db, n]', {}, ['DB', 1]],
    ['lambda *a, limit=1, **k: [f(*a, **k), limit]', 'n', 'n', { n: 2, limit: 3 }, [2, 3]],
    ['lambda *a: f(*a)', 'm=1, n=1', '[m, n]', { n: 2 }, [1, 2]],
    ['lambda **k: f(**k)', 'heap', 'heap', {}, {}],
  ])('calls the wrapper %j around f(%s)', async (wrapper, parameters, result, given, output) => {
    const code = `def wrap(f): return ${wrapper}\n@wrap\ndef f(${parameters}): return ${result}`;
    expect(await sandbox.output(code, { function: 'f', arguments: given })).toEqual(output);
  });

  it.each([
    ['def tool(f): return Box(_guarded(f))', '', ['what @tool adds']],
    ['def tool(f): return _guarded(f)', '', []],
    ['framework = __import__("types").SimpleNamespace(tool=Box)', 'own', ['what @own.admin_tool adds']],
  ])("keeps the program's own guard: %j", async (maker, owner, guards) => {
    const code = [
      'class Box:\n  def __init__(self, f): self.func = f',
      'class Own:\n  def admin_tool(self, box):\n    box.func = _guarded(box.func)\n    return box',
      'own = Own()\ndef _guarded(f): return lambda: "refused"',
      maker,
      owner ? '@own.admin_tool\n@framework.tool' : '@tool',
      'def f(): return "ran"',
    ].join('\n');
    const { mark, binding } = (await analyze(code)).functions.find(({ name }) => name === 'f')!;
    expect(mark?.guards).toEqual(guards);
    expect(await sandbox.output(code, { function: 'f', binding })).toBe('refused');
  });

  it('takes the defaults of an args_schema', async () => {
    const code = `
      from dataclasses import dataclass, field
      def tool(**options): return lambda f: f
      @dataclass
      class A:
          n: int = 5
          tags: list = field(default_factory=list)
      @tool(args_schema=A)
      def f(n: int, tags): return [n, tags]`;
    const { parameters, binding } = (await analyze(code)).functions.find(({ mark }) => mark)!;
    expect(parameters).toMatchObject([{ required: false, default: 5 }, { required: false }]);
    expect(await sandbox.output(code, { function: 'f', binding })).toEqual([5, []]);
  });

  it('names the line at which an import runs out of time', async () => {
    const hasty = new TestSandbox({ limits: { importMs: 2000 } });
    const program = { key: 'slow', files: toFiles('import time\ntime.sleep(60)'), lock: { packages: {} } };
    const target = { file: 'main.py', line: 1, name: 'f', isTool: true };
    expect(await hasty.check(TENANT, program, [target], {})).toEqual([
      { file: 'main.py', line: 2, message: 'The import took more than 2 seconds', isFault: true },
    ]);
  });
});
