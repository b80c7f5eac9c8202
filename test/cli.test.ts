import { expect, it } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseJson } from '../sdk/src/index.js';
import { documentOf } from './support/reimports.js';
import { useInstallations, useService } from './support/service.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const install = useInstallations();
const upstream = useUpstream();

async function commandLine() {
  const { apiKey } = await service().newTenant();
  const run = (...args: string[]) =>
    service().installation.run(args, { TOOLYARD_URL: service().url, TOOLYARD_API_KEY: apiKey });
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  return { run, json: async (...args: string[]) => parseJson((await run(...args)).stdout) as any };
}

it("manages and tests a tool with Frontline's flags", async () => {
  const { run, json } = await commandLine();
  const { url, requests } = upstream.endpoint();
  const declared = '[{"name":"name","dataType":"STRING"},{"name":"score","dataType":"NUMBER"}]';
  const { id } = await json(
    'tools',
    'create',
    '--name',
    'Create lead',
    '--method',
    'post',
    '--url',
    url,
    '--arguments',
    declared,
    '--body',
    '{"name":"{name}","score":{score}}',
  );
  await run(
    'tools',
    'update',
    `${id}`,
    '--description',
    '@sales',
    '--query-params',
    '[{"key":"v","value":"2"}]',
    '--tags',
    'a, b',
  );
  expect(await json('tools', 'describe', `${id}`)).toMatchObject({ description: '@sales', tags: ['a', 'b'] });
  expect((await json('tools', 'list', '--status', 'ACTIVE', '--filter-text', 'lead')).results).toHaveLength(
    1,
  );

  expect(
    (
      await json(
        'tools',
        'test',
        `${id}`,
        '--values',
        '{"name":"Ñ\\",\\"vip\\":\\"yes","score":1234567890123456789}',
      )
    ).status,
  ).toBe(200);
  expect(requests).toMatchObject([
    { path: '?v=2', body: '{"name":"Ñ\\",\\"vip\\":\\"yes","score":1234567890123456789}' },
  ]);
  expect((await run('logs', 'export')).stdout).toContain('1234567890123456789');
  expect((await run('tools', 'execute', `${id}`)).code).toBe(1);
  expect((await run('tools', 'delete', `${id}`, '--force')).code).toBe(0);
  expect(await run('tools', 'describe', `${id}`)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('not_found'),
  });
});

it("prints an import's conflicts for a person, and changes many tools at once", async () => {
  const { apiKey, client } = await service().newTenant();
  const run = (...args: string[]) =>
    service().installation.run(args, {
      TOOLYARD_URL: service().url,
      TOOLYARD_API_KEY: apiKey,
      NODE_OPTIONS: '--import=data:text/javascript,process.stdout.isTTY=true',
    });
  const id = (await client.tools.import({ document: documentOf() })).tools[0]!.id!;
  await client.tools.update(id, { description: 'Mine,\non two lines' });
  expect((await run('tools', 'import', '--document', documentOf({ summary: 'Theirs' }))).stdout).toContain(
    [
      'Conflicts:',
      '  POST /notes/{id}: description',
      '    tool (kept):     Mine,',
      '                     on two lines',
      '    document:        Theirs',
    ].join('\n'),
  );
  expect((await run('tools', 'batch', '--ids', `${id}`, '--delete')).stdout).toMatch(/DELETED +\d+ /);
});

it('imports a file, and takes a body from one', async () => {
  const { run, json } = await commandLine();
  const write = (name: string, text: string) =>
    writeFileSync(join(service().installation.dir, name), `\ufeff${text}`);
  write('api.yaml', 'openapi: 3.1.0\r\ninfo: {title: Bins, version: "1"}\r\npaths: {/bins: {get: {}}}\r\n');
  write('agent.json', '{"name":"From a file"}');
  expect((await json('tools', 'import', 'api.yaml', '--base-url', upstream.origin)).tools).toMatchObject([
    { url: `${upstream.origin}/bins` },
  ]);
  expect((await json('agents', 'create', '--data', '@agent.json')).name).toBe('From a file');
  expect(await run('tools', 'import', 'apii.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^apii\.yaml: no such file or directory\n$/),
  });
  expect(await run('tools', 'create', '--headers', '[oops')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--headers'),
  });
});

it('finds the service beside its data folder, and sends that key nowhere else', async () => {
  const installation = await install({ postgres: '' });
  await installation.start();
  const unset = { TOOLYARD_ADMIN_KEY: undefined };
  expect((await installation.run(['me', 'describe'], unset)).stdout).toContain('Local command line');
  const { url, requests } = upstream.endpoint();
  expect(await installation.run(['me', 'describe'], { TOOLYARD_URL: url })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('TOOLYARD_API_KEY'),
  });
  expect(requests).toEqual([]);
});

it('has a demo that runs by itself', async () => {
  const { code, stdout } = await service().installation.runScript(
    fileURLToPath(new URL('../dist/examples/demo/demo.js', import.meta.url)),
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /20 refunds at once +1 waits, 0 reached[^]*Approved +SUCCESS, 1 reached[^]*duplicate_call[^]*In all +1 reached[^]*Send survey: SUCCESS[^]*Espresso cups[^]*appears 0 times/,
  );
});

it('keeps every digit of a decimal, on the way out and on the way back', async () => {
  const { run, json } = await commandLine();
  const { url, requests } = upstream.endpoint(({ body }, response) =>
    response.setHeader('content-type', 'application/json').end(body),
  );
  const tool = {
    name: 'Pay',
    method: 'POST',
    url,
    body: '[{sum}]',
    arguments: [{ name: 'sum', dataType: 'NUMBER' }],
  };
  const { id } = await json('tools', 'create', '--data', JSON.stringify(tool));
  const { stdout } = await run('tools', 'execute', `${id}`, '--arguments', '{"sum": 0.12345678901234567890}');
  expect(requests).toMatchObject([{ body: '[0.12345678901234567890]' }]);
  expect(stdout).toContain('0.12345678901234567890');
});
