import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { ADMIN_KEY, Service, useInstallations, useService } from '../support/service.js';
import { useUpstream } from '../support/upstream.js';
import { nodeBin, ROOT, run } from './tools.js';

const scratch = mkdtempSync(join(tmpdir(), 'toolyard-outside-'));
const install = useInstallations();
const upstream = useUpstream();
const running = useService();
afterAll(() => rmSync(scratch, { recursive: true }));

const pack = async (folder: string) =>
  join(
    scratch,
    (await run(folder, 'npm', ['pack', '--silent', '--pack-destination', scratch]))
      .trim()
      .split('\n')
      .at(-1)!,
  );

async function projectWith(name: string, manifest: object, ...packages: string[]): Promise<string> {
  const dir = join(scratch, name);
  mkdirSync(dir, { recursive: true });
  if (!existsSync(join(dir, 'package.json')))
    writeFileSync(join(dir, 'package.json'), JSON.stringify(manifest));
  await run(dir, 'npm', ['install', '--prefer-offline', ...packages]);
  return dir;
}

const onNode = async (major: number) => ({ PATH: (await nodeBin(major)) + delimiter + process.env.PATH });

describe.each([
  { name: 'a tarball', locate: () => pack(ROOT), majors: [20, 24] },
  { name: 'a git URL', locate: async () => `git+file://${ROOT}`, majors: [20] },
])('installed from $name', ({ locate, majors }) => {
  let project: string;
  // Both use one project, which saves installing the same dependencies twice.
  beforeAll(async () => void (project = await projectWith('service', {}, await locate())));
  afterAll(() => rmSync(join(project, 'node_modules/toolyard'), { recursive: true }));

  it.each(majors)('runs an HTTP tool, a Python tool, an import and the console on Node %d', async (major) => {
    const installation = await install({ postgres: '', empty: true });
    const env = installation.environment(await onNode(major));
    const service = new Service(
      installation,
      spawn(join(project, 'node_modules/.bin/toolyard'), ['serve'], { cwd: installation.dir, env }),
    );
    try {
      await service.ready;
      const { client } = await service.newTenant();
      const document = JSON.stringify({ openapi: '3.1.0', paths: { '/ping': { get: {} } } });
      const imported = await client.tools.import({
        document,
        baseUrl: upstream.endpoint(() => 'pong').url,
      });
      const module = await client.modules.create({
        name: 'm',
        files: [{ name: 'm.py', content: 'def f(): return 7' }],
        tools: [{ function: 'f' }],
      });
      const runs = await Promise.all(
        [...imported.tools, ...module.tools].map(({ id }) => client.tools.execute(id!)),
      );
      expect(runs.map(({ output }) => output)).toEqual(['pong', 7]);

      const script = /src="(\/assets\/[^"]+)"/.exec(await (await fetch(`${service.url}/tools`)).text())![1];
      for (const path of [script, '/docs']) expect((await fetch(service.url + path)).status).toBe(200);
    } finally {
      await service.stop();
    }
  });
});

let packedSdk: Promise<string> | undefined;

describe.each(['module', 'commonjs'])('the packed SDK in a project of type %s', (type) => {
  const PROGRAM = `
    import { type Schemas, Toolyard, ToolyardError } from '@toolyard/sdk';
    const client = new Toolyard({ baseUrl: '<url>', apiKey: '${ADMIN_KEY}' });
    async function main() {
      const keys: Schemas['ApiKey'][] = [];
      for await (const key of client.apiKeys.list()) keys.push(key);
      // @ts-expect-error A tool's id is a number.
      console.log(keys[0].role, await client.tools.get('x').catch((error) => error instanceof ToolyardError));
    }
    main();`;

  it('type-checks, and works on Node 20 and 24', async () => {
    const project = await projectWith(
      type,
      { type },
      await (packedSdk ??= pack(join(ROOT, 'sdk'))),
      'typescript@5.9.3',
    );
    writeFileSync(join(project, 'main.ts'), PROGRAM.replace('<url>', running().url));
    await run(project, 'npx', ['tsc', '--strict', '--module', 'nodenext', 'main.ts']);
    for (const major of [20, 24])
      expect(await run(project, 'node', ['main.js'], await onNode(major))).toBe('ADMIN true\n');
  });
});
