import { expect, it } from '@jest/globals';
import type { AnalysisInput } from '../../src/platform/sandbox/index.js';
import { dedent, TENANT, TestSandbox, toFiles } from './harness.js';
import { describeWithPython } from './python.js';

const DOCSTRINGS = {
  Google: `
    Args:
        day (str): Travel day.
            Format: YYYY-MM-DD.
        seats: How many.
    Returns:
        code: The hold code.`,
  NumPy: `
    Parameters
    ----------
    day : str
        Travel day.
        Format: YYYY-MM-DD.
    seats : int, optional
        How many.

    Returns
    -------
    seats : int
        The seats held.`,
  Sphinx: `
    :param str day: Travel day.
        Format: YYYY-MM-DD.
    :param seats: How many.
    :type seats: int
    :returns: The hold code.`,
};
const documented = (sections: string) =>
  `def f(day: str, seats: int):\n    """Hold seats.\n\n    Holds last an hour.\n${sections}\n    """\n`;

describeWithPython('analysis', () => {
  const sandbox = new TestSandbox();
  const analyze = (code: string | Record<string, string>, rest?: Partial<AnalysisInput>) =>
    sandbox.analyze(TENANT, { files: toFiles(code), ...rest });
  const alertsOf = async (...input: Parameters<typeof analyze>) =>
    (await analyze(...input)).alerts.map(({ code, file, line }) => `${file}:${line} ${code}`);

  it.each([
    ['from shared import gone', 'kept = 1', true],
    ['import shared\nshared.gone()', 'kept = 1', true],
    ['import shared as s\ndef _f():\n    return s.gone', 'def other():\n    gone = 1', true],
    ['from shared import gone', 'for gone in [1]: ...', false],
    ['from shared import gone', 'try:\n    from os import path as gone\nexcept ImportError: ...', false],
    ['from shared import gone', 'def _set():\n    global gone\n    gone = 1', false],
    ['from shared import gone', 'from os import *', false],
    ['from shared import gone', 'def __getattr__(name): ...', false],
    ['try:\n    from shared import gone\nexcept ImportError: ...', '', false],
    ['import shared\ndef _f(shared):\n    return shared.gone', '', false],
    ['import shared\nshared.gone = shared.__name__\nprint(shared.gone)', '', false],
  ])(
    'reads %j against a file that holds %j, and finds a name missing: %s',
    async (code, content, isMissing) => {
      const { alerts } = await analyze(code, { dependencyFiles: [{ name: 'shared.py', content }] });
      expect(alerts.map((alert) => alert.code)).toEqual(isMissing ? ['missing_name'] : []);
    },
  );

  it('lists public top-level functions without running the code', async () => {
    const { functions } = await analyze(
      `
      raise SystemExit("ran")
      def find(): ...
      async def fetch():
          def inner(): ...
      def _private(): ...
      class Shop:
          def method(self): ...`,
      { dependencyFiles: toFiles({ 'helpers.py': 'def helper(): ...' }) },
    );
    expect(functions).toMatchObject([
      { name: 'find', file: 'main.py', line: 2, parameters: [] },
      { name: 'fetch', file: 'main.py', line: 3 },
    ]);
  });

  it.each(Object.entries(DOCSTRINGS))('reads a %s docstring', async (_, sections) => {
    expect((await analyze(documented(sections))).functions).toMatchObject([
      {
        description: 'Hold seats.\n\nHolds last an hour.',
        parameters: [
          { name: 'day', description: 'Travel day.\nFormat: YYYY-MM-DD.' },
          { name: 'seats', description: 'How many.' },
        ],
      },
    ]);
  });

  it.each([
    ['Google', `Args:\n        day${' '.repeat(400_000)}!`],
    ['NumPy', `Parameters\n    ---\n    day${' '.repeat(400_000)}!`],
    ['Sphinx', `:param ${'d'.repeat(400_000)}!`],
  ])('finishes on a %s docstring with a very long line that is almost an entry', async (_, sections) => {
    expect((await analyze(documented(sections))).functions).toMatchObject([{ name: 'f' }]);
  });

  it('reads files saved on Windows like any other', async () => {
    const plain = {
      'main.py': `import yaml\n${documented(DOCSTRINGS.Google)}`,
      'requirements.txt': 'PyYAML\n',
    };
    const saved = Object.entries(plain).map(([name, text]) => [
      name,
      `\ufeff${text.replaceAll('\n', '\r\n')}`,
    ]);
    const analysis = await analyze(Object.fromEntries(saved));
    expect(analysis).toEqual(await analyze(plain));
    expect(analysis).toMatchObject({ requirements: ['PyYAML'], alerts: [] });
  });

  it('finds environment variables, however they are read', async () => {
    const code = `
      import os as system
      from os import environ as env, getenv
      NAME = "BY_CONSTANT"
      alias = system.environ
      system.environ["TOKEN"]; env.get("REGION", "eu"); getenv("KEY"); getenv("MODE") or "fast"
      alias.get(NAME); "DEBUG" in env; getenv("TOKEN", "")
      env["WRITTEN"] = "1"; {}.get("OTHER")`;
    const dependencyFiles = toFiles({ 'helpers.py': 'import os\nos.getenv(key="SHARED", default=1)' });
    const { environment } = await analyze(code, { dependencyFiles });
    expect(Object.fromEntries(environment.map(({ name, optional }) => [name, optional]))).toEqual({
      ...{ TOKEN: false, KEY: false, BY_CONSTANT: false },
      ...{ REGION: true, MODE: true, DEBUG: true, SHARED: true },
    });
  });

  it('warns of variables that are undeclared or cannot be told', async () => {
    const code = 'import os\nos.environ["A"]\nos.environ["B"]\nos.environ[input()]';
    expect(await alertsOf(code, { declaredEnvironment: ['A'] })).toEqual([
      'main.py:3 undeclared_environment',
      'main.py:4 undeclared_environment',
    ]);
  });

  it.each([
    ['x = 1\ndef f(:', 2],
    ['x = 1\n\nreturn x', 3],
    ['x = "\0"', 1],
    [`x = ${'('.repeat(500)}`, 1],
  ])('places syntax error %#', async (code, line) => {
    const { alerts } = await analyze(code);
    expect(alerts).toMatchObject([{ severity: 'ERROR', code: 'syntax_error', file: 'main.py', line }]);
  });

  it('names the package that an import lacks', async () => {
    const code = dedent(`
      import json, helpers, bs4, six
      import yaml
      try: import ujson
      except ImportError: pass`);
    const { alerts } = await analyze(code, {
      requirements: ['BeautifulSoup4>=4'],
      dependencyFiles: toFiles({ 'helpers.py': '' }),
      dependencyRequirements: ['six'],
    });
    expect(alerts).toMatchObject([
      { code: 'missing_requirement', line: 2, message: expect.stringContaining('Add PyYAML') },
    ]);
  });

  it('warns of files that collide', async () => {
    const files = { 'json.py': '', 'requests.py': '', 'util.py': '', 'requirements.txt': 'requests\n-e .' };
    expect(await alertsOf(files, { dependencyFiles: toFiles({ 'util.py': '' }) })).toEqual([
      'requirements.txt:2 invalid_requirement',
      'json.py:1 import_conflict',
      'requests.py:1 import_conflict',
      'util.py:1 import_conflict',
    ]);
  });

  it('warns of what a model would miss', async () => {
    const code = `
      import socket
      def bare(): ...
      def deploy(stack: str): "Deploys."
      def fine(stack: list, heap: dict, agent_name: str | None): "Fine."
      def send(to: socket.socket): "Sends."
      def long(): "${'🧭'.repeat(1200)}"`;
    expect(await alertsOf(code)).toEqual([
      'main.py:2 missing_description',
      'main.py:3 reserved_name',
      'main.py:5 unsupported_type',
      'main.py:6 description_shortened',
    ]);
    expect((await analyze(code)).functions.at(-1)?.description).toBe(`${'🧭'.repeat(999)}…`);
  });

  it.each(['../up.py', '/root.py', 'a\\b.py', 'main.py/inner.py'])(
    'refuses the file name %s',
    async (name) => {
      await expect(analyze({ 'main.py': '', [name]: '' })).rejects.toMatchObject({ code: 'invalid_files' });
    },
  );

  it('gives up when it takes too long', async () => {
    const hasty = new TestSandbox({ limits: { analysisMs: 1 } });
    await expect(hasty.analyze(TENANT, { files: [] })).rejects.toMatchObject({ code: 'resource_limit' });
  });
});
