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
  ])('reads the mark %j %j', async (above, below, mark) => {
    const { functions } = await analyze(`${above}\ndef f(): ...\ndef helper(): ...\n${below}`);
    expect(functions).toMatchObject([
      { name: 'f', mark },
      { name: 'helper', isHelper: true },
    ]);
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

  it('names the line at which an import runs out of time', async () => {
    const hasty = new TestSandbox({ limits: { importMs: 2000 } });
    const program = { key: 'slow', files: toFiles('import time\ntime.sleep(60)'), lock: { packages: {} } };
    const target = { file: 'main.py', line: 1, name: 'f', isTool: true };
    expect(await hasty.check(TENANT, program, [target], {})).toEqual([
      { file: 'main.py', line: 2, message: 'The import took more than 2 seconds', isFault: true },
    ]);
  });
});
