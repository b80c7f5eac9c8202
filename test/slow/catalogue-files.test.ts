import { describe, expect, it } from '@jest/globals';
import { Ajv } from 'ajv';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { describeWithPython } from '../sandbox/python.js';
import { Folder } from '../support/folders.js';
import { useService } from '../support/service.js';
import { text } from '../support/tenant.js';
import { useUpstream } from '../support/upstream.js';

const service = useService();
const upstream = useUpstream();

const TOOL = `# Owned by the sales team.
callName: create_lead
name: Create lead
description: Add a lead.
method: POST
url: https://crm.example.com/leads
headers:
  - key: X-Version
    value: 2 # Until the spring.
body: '{"score": {score}}'
arguments:
  - name: score
    dataType: NUMBER
    defaultValue: 1234567890123456789
    schema:
      maximum: 9234567890123456789
credential: CRM
`;
const CREDENTIAL =
  'name: CRM\ntype: BEARER\norigins: [{fromEnv: CRM_URL}, https://b.example.com]\ntoken: {fromEnv: CRM_TOKEN}\n';
const SKILL = `---
name: new-leads
description: Take down a lead.
metadata:
  toolyard: |
    tools:
      - tool: create_lead
---

Ask for a name.
Then save it.
`;
const FILES = {
  'tools/create_lead.yaml': TOOL,
  'credentials/crm.yaml': CREDENTIAL,
  'skills/new-leads/SKILL.md': SKILL,
  'agents/sales.yaml': 'name: Sales\ntemperature: {fromEnv: WARMTH}\nconnections:\n  - skill: new_leads\n',
};
const env = { CRM_URL: 'https://crm.example.com', CRM_TOKEN: 'canary-token', WARMTH: '0.5' };

async function setUp(files: Record<string, string | Buffer> = FILES) {
  const tenant = await service().newTenant();
  return { tenant, client: tenant.client, folder: new Folder(tenant, files) };
}

describe('toolyard apply', () => {
  it.each(['Bearer {fromEnv: CRM_TOKEN}', '"Bearer { fromEnv: CRM_TOKEN }"', '"v1={fromEnv: PEPPER}"'])(
    'refuses %s, which is only part of a value',
    async (value) => {
      const { folder } = await setUp({
        'tools/t.yaml': `url: https://example.com\nheaders:\n  - key: Authorization\n    value: ${value}\n`,
      });
      expect(await folder.run('apply', { env })).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/t\.yaml:4: .*must be the whole value/),
      });
    },
  );

  it("fills in a fromEnv in a skill's block, and an export leaves it there", async () => {
    const skill = [
      '---',
      'name: new-leads',
      'description: "Never write {fromEnv: X} here."',
      'metadata:',
      '  toolyard: |',
      '    tools:',
      '      - tool: locate',
      '        parameters:',
      '          region: {value: {fromEnv: REGION}}',
      '---',
      '',
    ].join('\n');
    const { client, folder } = await setUp({
      'tools/locate.yaml':
        'url: https://example.com/{region}\narguments: [{name: region, dataType: STRING}]\n',
      'skills/new-leads/SKILL.md': skill,
    });
    const options = { env: { REGION: 'north' } };
    expect(await folder.run('apply', options)).toMatchObject({ code: 0 });
    const [stored] = (await client.skills.list()).results;
    expect(stored!.tools).toMatchObject([{ parameters: { region: { value: 'north' } } }]);
    await client.skills.update(stored!.id, { tags: ['sales'] });
    expect(await folder.run('export', options)).toMatchObject({ code: 0 });
    const written = folder.read()['skills/new-leads/SKILL.md'];
    expect(written).toMatch(/sales[^]*fromEnv: REGION/);
    expect(written).not.toContain('!literal');
  });

  it('shows a plan, exits with 2 while anything would change, and keeps every digit', async () => {
    const { client, folder } = await setUp();
    expect(await folder.run('apply --dry-run', { env })).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('Plan: 5 to create, 0 to update, 0 to delete'),
    });
    expect((await client.tools.list()).results).toEqual([]);
    expect((await folder.run('apply', { env })).code).toBe(0);
    expect((await client.tools.list()).results).toMatchObject([
      {
        headers: [{ value: '2' }],
        arguments: [{ defaultValue: '1234567890123456789', schema: { maximum: 9234567890123456789n } }],
      },
    ]);
    expect((await folder.run('apply --dry-run', { env })).code).toBe(0);

    folder.write({
      'tools/create_lead.yaml': TOOL.replace('/leads', '/v2/leads'),
      'skills/new-leads/SKILL.md': SKILL.replace('save it', 'store it'),
    });
    expect((await folder.run('apply --dry-run', { env: { ...env, CRM_TOKEN: 'canary-new' } })).stdout)
      .toBe(`~ credential CRM
    token: a secret is set
~ tool create_lead
    url:
      - https://crm.example.com/leads
      + https://crm.example.com/v2/leads
~ skill new_leads
    instructions:
      @ line 1
        Ask for a name.
      - Then save it.
      + Then store it.

Plan: 0 to create, 3 to update, 0 to delete. Nothing was changed.
`);
  });

  it('takes files as people save them', async () => {
    const { tenant, client, folder } = await setUp();
    await folder.run('apply', { env });
    const windows = (content: string) => `\uFEFF${content.replaceAll('\n', '\r\n')}`;
    const saved = new Folder(tenant, {
      'Tools/sales/create_lead.YML': windows(`---\n${TOOL.replace('callName: create_lead\n', '')}`),
      'credentials/crm.yml': Buffer.from(windows(CREDENTIAL), 'utf16le'),
      'skills/new-leads/skill.md': windows(SKILL.replace('toolyard: |', 'toolyard:').trimEnd()),
      'agents/sales.yaml': FILES['agents/sales.yaml'],
      'tools/README.md': 'Ours.',
      'tools/.create_lead.yaml.swp': '\0',
    });
    expect(await saved.run('apply --prune --dry-run', { env })).toMatchObject({ code: 0, stderr: '' });
    expect((await client.skills.list()).results).toMatchObject([
      { instructions: 'Ask for a name.\nThen save it.' },
    ]);
  });

  it('names the file and line of every problem, and changes nothing', async () => {
    const { client, folder } = await setUp({
      ...FILES,
      'tools/syntax.yaml': 'method: GET\nurl: {BASE}/x\n',
      'tools/twice.yaml': 'method: GET\nurl: https://example.com\nmethod: PUT\n',
      'tools/braces.yaml':
        'method: GET\nurl: https://example.com\nheaders:\n  - key: A\n    value: {a}\nretrys: 1\n',
      'tools/empty.yaml': '# Later.\n',
      'tools/latin.yaml': Buffer.from('description: caf\xe9\n', 'latin1'),
      'skills/new-leads/SKILL.md': SKILL.replace('create_lead', 'create_lead\n      - tool: absent'),
      'agents/help.yaml':
        'connections:\n  - tool: syntax\n  - builtIn: current_time\n    trigger: {type: IN_STATE, states: [nowhere]}\n',
      'agent/lost.yaml': 'name: Lost\n',
    });
    const { code, stderr } = await folder.run('apply', { env: { ...env, WARMTH: '' } });
    expect([code, ...stderr.trim().split('\n')]).toEqual([
      1,
      'agent: error: This folder must be called agents',
      expect.stringMatching(/^agents\/help.yaml:4: error: .*state "nowhere"/),
      'agents/sales.yaml:2: error: The environment variable WARMTH is not set, or is empty',
      expect.stringMatching(/^skills\/new-leads\/SKILL.md:8: error: .*no tool "absent"/),
      expect.stringMatching(
        /^tools\/braces.yaml:5: error: .*must be a string. Put a \{placeholder\} in quotes/,
      ),
      expect.stringMatching(/^tools\/braces.yaml:6: error: .*retrys is not a known field/),
      'tools/empty.yaml:1: error: The file is empty',
      'tools/latin.yaml:1: error: The file is not UTF-8 text',
      expect.stringMatching(/^tools\/syntax.yaml:2: error: This is not valid YAML.*put it in quotes/),
      'tools/twice.yaml:3: error: method is given twice',
      '',
      '10 problems. Nothing was changed.',
    ]);
    expect((await client.credentials.list()).results).toEqual([]);
  });

  it('lists what it prunes, and prunes nothing for a folder that holds no catalogue', async () => {
    const { tenant, client, folder } = await setUp();
    await tenant.tool({ name: 'stray', url: upstream.origin });
    expect(await new Folder(tenant, { 'notes.txt': '' }).run('apply --prune')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Is it the right folder?'),
    });
    expect((await folder.run('apply --prune', { env })).stdout).toMatch(
      /^- tool stray$[^]*Applied: 5 created, 0 updated, 1 deleted/m,
    );
    expect((await client.tools.list()).results).toMatchObject([{ callName: 'create_lead' }]);
  });

  it('takes a skill written for another product as instructions, and says what it left out', async () => {
    const description = 'Fill PDF forms. '.repeat(64);
    const { client, folder } = await setUp({
      'skills/pdf-forms/SKILL.md': `---\nname: pdf-forms\ndescription: "${description}"\nlicense: MIT\nallowed-tools: Bash\nmetadata:\n  version: 1.0\n---\n# Forms\n\n---\nRun it.\n`,
      'skills/pdf-forms/scripts/fill.py': '',
    });
    expect(await folder.run('apply')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Left out.*: license, allowed-tools, metadata.version, scripts\n$/),
    });
    expect((await client.skills.list()).results).toMatchObject([
      { name: 'pdf_forms', description, instructions: '# Forms\n\n---\nRun it.' },
    ]);

    const before = folder.read();
    await folder.run('export');
    expect(folder.read()).toEqual(before);
  });

  it('shows what it creates, and no value that came from the environment', async () => {
    const tool = `method: DELETE\nurl: https://crm.example.com/all\nheaders: [{key: X-Pin, value: {fromEnv: PIN}}]\nenvironment: [{name: SK, value: {fromEnv: STRIPE_SECRET}}]\n`;
    const { client, folder } = await setUp({ 'tools/wipe.yaml': tool });
    const first = await folder.run('apply', { env: { PIN: 'canary-1', STRIPE_SECRET: 'canary-2' } });
    const second = await folder.run('apply --dry-run', {
      env: { PIN: 'canary-3', STRIPE_SECRET: 'canary-4' },
    });
    expect(first.stdout).toContain('+ tool wipe\n    method: DELETE\n    url: https://crm.example.com/all\n');
    expect(second.stdout).toContain('- (another value)\n      + (from $PIN)');
    expect(first.stdout + second.stdout).not.toContain('canary');
    expect((await client.tools.list()).results).toMatchObject([{ environment: [{ secret: true }] }]);
  });

  it('names the cause of mistakes that would otherwise pass, or puzzle', async () => {
    const get = 'method: GET\nurl: https://example.com\n';
    const { folder } = await setUp({
      'credentials/shell.yaml': 'type: BEARER\norigins: [https://example.com]\ntoken: ${SHOP_TOKEN}\n',
      'skills/empty/SKILL.md': '',
      'skills/group/fine/SKILL.md': '---\nname: fine\n---\n',
      'tools/a.yaml': `callName: same\n${get}`,
      'tools/b.yaml': `${get}callName: same\n`,
      'tools/conflict.yaml': `${get}<<<<<<< HEAD\nretries: 1\n=======\nretries: 2\n>>>>>>> other\n`,
      'tools/two.yaml': `${get}---\n${get}`,
    });
    expect((await folder.run('apply')).stderr.split('\n').slice(0, -3)).toEqual([
      expect.stringMatching(/^credentials.shell.yaml:3: .*\{fromEnv: SHOP_TOKEN\}/),
      expect.stringMatching(/^skills.empty.SKILL.md:1: .*front matter/),
      'tools/a.yaml:1: error: The name "same" is also in tools/b.yaml',
      'tools/b.yaml:3: error: The name "same" is also in tools/a.yaml',
      expect.stringMatching(/^tools.conflict.yaml:3: .*merge conflict/),
      expect.stringMatching(/^tools.two.yaml:3: .*holds one resource/),
    ]);
  });

  describeWithPython('with code', () => {
    it('removes, on export, only those files that the history holds', async () => {
      const { client, folder } = await setUp({
        'modules/m/a.py': 'A = 1\n',
        'modules/m/b.py': 'B = 1\n',
        'modules/m/.env': 'MINE=1',
      });
      await folder.run('apply');
      const { id } = (await client.modules.list()).results[0]!;
      await client.modules.update(id, { files: [{ name: 'a.py', content: 'A = 1\n' }] });
      expect(await folder.write({ 'modules/m/draft.py': 'C = 1\n' }).run('export')).toMatchObject({
        stdout: expect.stringContaining('Removed modules/m/b.py'),
        stderr: expect.stringContaining('draft.py: warning: Kept'),
      });
      await client.modules.delete(id);
      await folder.run('export');
      expect(Object.keys(folder.read())).toEqual(['modules/m/.env', 'modules/m/draft.py']);
    });

    it('points into the Python file, and reads it with any line endings', async () => {
      const code = 'def add(a: int):\n    """Add one."""\n    return a + 1\n';
      const { folder } = await setUp({
        'modules/maths/maths.py': `${code}def (\n`,
        'modules/maths/.env': 'A=canary',
        'tools/add.yaml': 'type: PYTHON\nmodule: maths\nfunction: add\n',
      });
      expect((await folder.run('apply')).stderr).toMatch(
        /^modules\/maths\/maths.py:4: error: [^\n]*\n\n1 problem/,
      );
      expect((await folder.write({ 'modules/maths/maths.py': code }).run('apply')).code).toBe(0);
      expect(
        (
          await folder
            .write({ 'modules/maths/maths.py': code.replaceAll('\n', '\r\n') })
            .run('apply --dry-run')
        ).code,
      ).toBe(0);
    });
  });
});

describe('toolyard export', () => {
  it('keeps a copy of a file whose edit was never applied', async () => {
    const { folder } = await setUp();
    await folder.run('apply', { env });
    const edited = TOOL.replace('X-Version', 'X-Edited');
    const { stdout } = await folder.write({ 'tools/create_lead.yaml': edited }).run('export');
    const copies = /as they were before are in (.*)/.exec(stdout)![1]!;
    expect(folder.read()['tools/create_lead.yaml']).toContain('X-Version');
    expect(readFileSync(join(copies, 'tools/create_lead.yaml'), 'utf8')).toBe(edited);
    expect((await folder.run('export')).stdout).not.toContain('as they were');
  });

  it('makes a one-line edit a one-line diff, and keeps comments and fromEnv', async () => {
    const { client, folder } = await setUp();
    await folder.run('apply', { env });
    await folder.run('export');
    const before = folder.read();
    expect(before['tools/create_lead.yaml']).toMatch(/^# Owned by the sales team.\n[^]*# Until the spring/);
    expect({ ...before, 'tools/create_lead.yaml': TOOL }).toEqual(FILES);

    await client.tools.update((await client.tools.list()).results[0]!.id, { description: 'Add one lead.' });
    expect((await folder.run('export')).stdout).toContain('wrote 1 file.');
    expect(folder.read()).toEqual({
      ...before,
      'tools/create_lead.yaml': before['tools/create_lead.yaml']!.replace('Add a', 'Add one'),
    });
  });

  it('follows a rename and a delete, and keeps a file that was never applied', async () => {
    const { tenant, client, folder } = await setUp({});
    const production = await service().newTenant();
    const [renamed, deleted] = [
      await tenant.tool({ name: 'old', url: upstream.origin }),
      await tenant.tool({ name: 'gone', url: upstream.origin }),
    ];
    await folder.run('export');
    await folder.run('apply', { tenant: production });
    await client.tools.update(renamed.id, { callName: 'between' });
    await folder.run('export');
    await client.tools.update(renamed.id, { callName: 'new' });
    await client.tools.delete(deleted.id);

    folder.write({ 'tools/draft.yaml': `method: GET\nurl: ${upstream.origin}\n` });
    expect((await folder.run('export')).stderr).toBe(
      'tools/draft.yaml: warning: Kept, though the account does not have it\n',
    );
    expect(Object.keys(folder.read())).toEqual(['tools/draft.yaml', 'tools/new.yaml']);
    expect((await folder.run('apply --prune', { tenant: production })).stdout).toMatch(
      /^~ tool new$[^]*1 created, 1 updated, 1 deleted/m,
    );
  });

  it("never gives one connection another's fromEnv, and writes over no other program's file", async () => {
    const connection = (state: string) =>
      `  - {tool: t, trigger: {type: IN_STATE, states: [${state}]}, parameters: {a: {value: {fromEnv: ${state.toUpperCase()}}}}}\n`;
    const { client, folder } = await setUp({
      'tools/t.yaml':
        'method: GET\nurl: https://example.com/{a}\narguments: [{name: a}]\ntimeoutMs: {fromEnv: WAIT}\n',
      'agents/a.yaml': `workflow: {initialState: eu, states: [eu, us]}\nconnections:\n${connection('eu')}${connection('us')}`,
    });
    await folder.run('apply', { env: { EU: 'e', US: 'u', WAIT: '30000' } });
    await client.connections.delete((await client.connections.list()).results[0]!.id);
    expect((await folder.run('export')).stderr).toContain('Dropped {fromEnv: EU}');
    expect(JSON.stringify(folder.read()).match(/fromEnv: \w+/g)).toEqual(['fromEnv: US', 'fromEnv: WAIT']);

    folder.write({ 'tools/t.yaml': 'something: precious\n' });
    expect([(await folder.run('export')).code, folder.read()['tools/t.yaml']]).toEqual([
      1,
      'something: precious\n',
    ]);
  });

  it('writes files that the published schemas accept, and those refuse a misspelt field', async () => {
    const { tenant, folder } = await setUp();
    await folder.run('apply', { env });
    await tenant.tool({
      url: `${upstream.origin}/{a}`,
      arguments: [text('a')],
      approval: {},
      environment: [{ name: 'A_KEY', value: 'k' }],
    });
    await folder.run('export');
    for (const [file, content] of Object.entries(folder.read()).filter(([name]) => name.endsWith('.yaml'))) {
      const schema = await (await fetch(`${service().url}/schemas/${file.split('s/')[0]}.json`)).json();
      const validate = new Ajv({ strict: false }).compile(schema as object);
      expect([file, validate(parse(content)), validate({ ...parse(content), nmae: 'x' })]).toEqual([
        file,
        true,
        false,
      ]);
    }
  });
});
