import { expect, it } from '@jest/globals';
import {
  bodyOf,
  imported,
  namesOf,
  OPERATION,
  param,
  SERVER,
  STRING,
  withArgument,
} from './support/reimports.js';
import { useService } from './support/service.js';
import { text } from './support/tenant.js';

const service = useService();
const [ID, LIMIT, TAG] = OPERATION.parameters;
const WITH_COLOUR = { requestBody: bodyOf({ title: STRING, owner: STRING, colour: STRING }) };
const MY_BODY = '{"title": {title}, "owner": {owner}, "via": "bot"}';

it('takes what only the document changed, and keeps what only a person changed', async () => {
  const { edit, again, read } = await imported(service());
  await edit((tool) => ({
    url: `${SERVER}/my-notes/{id}`,
    queryParams: [{ key: 'lang', value: '{lang}' }, ...tool.queryParams],
    headers: [{ key: 'x-tag', value: 'a' }, tool.headers[1]!, { key: 'X-Tag', value: '{X_Tag}' }],
    arguments: [...withArgument(tool, 'limit', { defaultValue: '5' }), text('lang')],
  }));
  const mine = await read();
  expect(await again()).toMatchObject({ tool: { change: 'UNCHANGED' }, conflicts: [] });
  expect(await read()).toEqual(mine);

  const changes = {
    ...WITH_COLOUR,
    summary: 'Write a note',
    parameters: [ID, { ...LIMIT, description: 'At most.' }, param('query', 'page'), TAG],
  };
  const { tool, conflicts } = await again(changes);
  expect(conflicts).toEqual([]);
  expect(tool).toMatchObject({
    change: 'UPDATED',
    description: 'Write a note',
    url: mine.url,
    headers: mine.headers,
    queryParams: [{ key: 'lang' }, { key: 'limit' }, { key: 'page' }],
    body: '{"title":{title},"owner":{owner},"colour":{colour}}',
    warnings: [],
  });
  expect(namesOf(tool.arguments)).toEqual([
    'id',
    'limit',
    'page',
    'X_Tag',
    'title',
    'owner',
    'colour',
    'lang',
  ]);
  expect(tool.arguments[1]).toMatchObject({ description: 'At most.', defaultValue: '5' });
  expect((await again(changes)).tool).toMatchObject({ change: 'UNCHANGED', revision: tool.revision });
});

it('reports a conflict at every import, until overwrite settles it', async () => {
  const { edit, again, read, id } = await imported(service());
  const mine = await edit(() => ({ body: MY_BODY, description: 'Mine', url: `${SERVER}/mine/{id}` }));
  const changes = { summary: 'Theirs', requestBody: bodyOf({ title: STRING, colour: STRING }) };
  const theirs = '{"title":{title},"colour":{colour}}';
  for (const dryRun of [true, false, false]) {
    const { conflicts, tool, report } = await again(changes, { dryRun });
    expect(conflicts).toEqual([
      ['body', MY_BODY, theirs, 'TOOL'],
      ['argument owner', '{"dataType":"STRING","required":false}', null, 'TOOL'],
      ['description', 'Mine', 'Theirs', 'TOOL'],
    ]);
    expect(report.conflicts[0]).toMatchObject({ toolId: id, operation: 'POST /notes/{id}' });
    expect(tool).toMatchObject({ change: 'UNCHANGED', arguments: mine.arguments, warnings: [] });
  }
  await again(changes, { overwrite: true, dryRun: true });
  expect(await read()).toEqual(mine);

  const { tool, conflicts } = await again(changes, { overwrite: true });
  expect(conflicts).toEqual([
    ['body', MY_BODY, theirs, 'DOCUMENT'],
    ['description', 'Mine', 'Theirs', 'DOCUMENT'],
  ]);
  expect(tool).toMatchObject({ body: theirs, description: 'Theirs', url: mine.url, warnings: [] });
  expect(namesOf(tool.arguments)).toEqual(['id', 'limit', 'X_Tag', 'title', 'colour']);
  expect((await again(changes)).conflicts).toEqual([]);
});

it('remembers that both sides came to agree, though the tool did not change', async () => {
  const { edit, again } = await imported(service());
  await edit(() => ({ description: 'Second' }));
  expect(await again({ summary: 'Second' })).toMatchObject({ tool: { change: 'UNCHANGED' }, conflicts: [] });
  expect(await again({ summary: 'Third' })).toMatchObject({ tool: { description: 'Third' }, conflicts: [] });
});

it('leaves out an argument that a person removed, and reports when the document changes it', async () => {
  const { edit, again } = await imported(service());
  await edit((tool) => ({
    queryParams: [],
    arguments: tool.arguments.filter(({ name }) => name !== 'limit'),
  }));
  expect(await again()).toMatchObject({ tool: { change: 'UNCHANGED' }, conflicts: [] });

  const changes = { parameters: [ID, { ...LIMIT, required: true }, TAG] };
  expect(await again(changes)).toMatchObject({
    tool: { change: 'UNCHANGED' },
    conflicts: [['argument limit', null, expect.stringContaining('"required":true'), 'TOOL']],
  });
  const { tool } = await again(changes, { overwrite: true });
  expect(tool).toMatchObject({ queryParams: [{ key: 'limit', value: '{limit}' }], warnings: [] });
  expect(tool.arguments[1]).toMatchObject({ name: 'limit', required: true });
});

it("follows an argument that a person renamed, with a connection's parameter for it", async () => {
  const { tenant, edit, again, id } = await imported(service());
  await edit((tool) => ({
    body: '{"title":{heading},"owner":{owner}}',
    arguments: withArgument(tool, 'title', { name: 'heading', previousName: 'title' }),
  }));
  await tenant.agent([{ toolId: id, parameters: { heading: { value: 'Hi' } } }]);
  expect(await again()).toMatchObject({ tool: { change: 'UNCHANGED' }, conflicts: [] });

  const changes = { requestBody: bodyOf({ colour: STRING, title: { ...STRING, description: 'Short.' } }) };
  const { tool, conflicts } = await again(changes);
  expect(conflicts).toEqual([]);
  expect(tool).toMatchObject({ body: '{"colour":{colour},"title":{heading}}', warnings: [] });
  expect(tool.arguments.slice(3)).toMatchObject([
    { name: 'colour' },
    { name: 'heading', description: 'Short.' },
  ]);
});

it("keeps an argument whole where a person's default does not fit the document's new type", async () => {
  const { edit, again } = await imported(service());
  await edit((tool) => ({ arguments: withArgument(tool, 'limit', { defaultValue: 'all', secret: true }) }));
  const changes = { parameters: [ID, { ...LIMIT, schema: { type: 'number' } }, TAG] };
  expect((await again(changes)).conflicts).toEqual([
    ['dataType of argument limit', 'STRING', 'NUMBER', 'TOOL'],
  ]);

  const { tool, conflicts } = await again(changes, { overwrite: true });
  expect(conflicts).toEqual([['defaultValue of argument limit', '***', null, 'DOCUMENT']]);
  expect(tool.arguments[1]).toMatchObject({ dataType: 'NUMBER', secret: true, hasValue: false });
});

it("keeps a person's body together with its media type", async () => {
  const { edit, again } = await imported(service());
  const mine = await edit(() => ({ body: MY_BODY }));
  const changes = {
    requestBody: bodyOf({ title: STRING, owner: STRING }, 'application/x-www-form-urlencoded'),
  };
  const kept = await again(changes);
  expect(kept.tool).toMatchObject({ change: 'UNCHANGED', headers: mine.headers });
  expect(kept.conflicts.map(([part]) => part)).toEqual([
    'header content-type',
    'body',
    'form title',
    'form owner',
  ]);
  expect((await again(changes, { overwrite: true })).tool).toMatchObject({
    body: null,
    form: [{ key: 'title' }, { key: 'owner' }],
  });
});

it("does not fill a document's new parameter from a person's variable of that name", async () => {
  const { edit, again } = await imported(service());
  await edit(() => ({ environment: [{ name: 'page', value: 'private', secret: true }] }));
  expect(await again({ parameters: [ID, LIMIT, TAG, param('query', 'page')] })).toMatchObject({
    tool: { change: 'UNCHANGED' },
    conflicts: [['query page', null, '{page}', 'TOOL']],
  });
});

it('masks a typed token in a conflict', async () => {
  const { edit, again } = await imported(service());
  await edit(() => ({ body: '{"title":{title},"owner":{owner},"password":"hunter2-hunter2"}' }));
  const { conflicts, tool } = await again(WITH_COLOUR);
  expect(conflicts).toMatchObject([
    ['body', '{"title":{title},"owner":{owner},"password":"***"}', expect.anything(), 'TOOL'],
  ]);
  expect(tool.body).toContain('hunter2-hunter2');
});

it('skips a tool whose approval rule names an argument that the document dropped', async () => {
  const { edit, again, read } = await imported(service());
  const mine = await edit(() => ({ approval: { when: "limit == 'all'" } }));
  const { report } = await again({ parameters: [ID, TAG] });
  expect(report.skipped).toEqual([
    { operation: 'POST /notes/{id}', reason: expect.stringContaining('approval.when') },
  ]);
  expect(await read()).toEqual(mine);
});
