import type { Schemas } from '../../sdk/src/index.js';
import type { Service } from './service.js';

export const SERVER = 'https://api.example.com/v1';
export const STRING = { type: 'string' };

export const param = (place: string, name: string, more: object = {}) => ({
  in: place,
  name,
  schema: STRING,
  ...more,
});
export const bodyOf = (properties: object, type = 'application/json') => ({
  content: { [type]: { schema: { type: 'object', properties } } },
});

export const OPERATION = {
  summary: 'Add a note',
  parameters: [
    param('path', 'id'),
    param('query', 'limit', { description: 'How many.' }),
    param('header', 'X-Tag'),
  ],
  requestBody: bodyOf({ title: STRING, owner: STRING }),
};

export function documentOf(changes: object = {}, rest: object = {}, morePaths: object = {}): string {
  const paths = { '/notes/{id}': { post: { ...OPERATION, ...changes } }, ...morePaths };
  return JSON.stringify({
    openapi: '3.0.3',
    info: { title: 'Notes' },
    servers: [{ url: SERVER }],
    paths,
    ...rest,
  });
}

/** An account with one imported tool, and short ways to edit it and to import again. */
export async function imported(service: Service, options: Schemas['ImportTools'] = {}) {
  const tenant = await service.newTenant();
  const { client } = tenant;
  const id = (await client.tools.import({ document: documentOf(), ...options })).tools[0]!.id!;
  const read = () => client.tools.get(id);
  return {
    tenant,
    client,
    id,
    read,
    edit: async (change: (tool: Schemas['Tool']) => Schemas['UpdateTool']) =>
      client.tools.update(id, change(await read())),
    again: async (changes: object = {}, more: Schemas['ImportTools'] = {}) => {
      const report = await client.tools.import({ document: documentOf(changes), ...more });
      const conflicts = report.conflicts.map(({ part, tool, document, kept }) => [
        part,
        tool,
        document,
        kept,
      ]);
      return { report, tool: report.tools[0]!, conflicts };
    },
  };
}

export const namesOf = (entries: { name: string }[]) => entries.map(({ name }) => name);

/** The tool's arguments with one of them changed. */
export const withArgument = (tool: Schemas['Tool'], name: string, changes: Partial<Schemas['Argument']>) =>
  tool.arguments.map((argument) => (argument.name === name ? { ...argument, ...changes } : argument));
