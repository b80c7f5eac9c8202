import { Ajv2020 } from 'ajv/dist/2020.js';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ParametersSchema, type Session, stringifyJson, type Toolyard } from '../../sdk/src/index.js';
import { report } from './measure.js';
import type { Rig } from './rig.js';

type Offered = [name: string, schema: ParametersSchema | undefined];

const ajv = new Ajv2020({ strict: false });
const OPENAI_LIMIT = 128;

/** Imports each OpenAPI document of a folder, and checks every tool as each provider would get it. */
export async function formats(rig: Rig, folder: string): Promise<void> {
  const { client } = await rig.startToolyard('postgres');
  for (const file of readdirSync(folder)) {
    const { tools } = await client.tools.import({
      document: readFileSync(join(folder, file), 'utf8'),
      baseUrl: '{BASE_URL}',
    });
    const offered: Offered[] = [];
    for (let from = 0; from < tools.length; from += OPENAI_LIMIT) {
      const ids = tools.slice(from, from + OPENAI_LIMIT).flatMap(({ id }) => id ?? []);
      offered.push(...(await inEveryFormat(await sessionWith(client, ids))));
    }
    const legal = offered.filter(isLegal).length;
    const largest = Math.max(...offered.map(([, schema]) => stringifyJson(schema).length));
    const measured = `${legal} of ${tools.length * 5}; the largest schema has ${largest.toLocaleString('en')} characters`;
    report(`The tools of ${file} in five formats`, 'all legal', measured, legal === tools.length * 5);
  }
}

async function sessionWith(client: Toolyard, customToolIds: number[]): Promise<Session> {
  const { id: agentId } = await client.agents.create({ name: `From ${customToolIds[0]}` });
  await client.agents.updateSetting(agentId, { customToolIds });
  return client.startSession({ agentId });
}

async function inEveryFormat(session: Session): Promise<Offered[]> {
  const gemini = (await session.as('gemini').tools()).tools.flatMap((tool) => tool.functionDeclarations);
  return [
    ...(await session.tools()).tools.map((tool): Offered => [tool.function.name, tool.function.parameters]),
    ...(await session.as('openai-responses').tools()).tools.map((tool): Offered => [
      tool.name,
      tool.parameters,
    ]),
    ...(await session.as('anthropic').tools()).tools.map((tool): Offered => [tool.name, tool.input_schema]),
    ...(await session.as('mcp').tools()).tools.map((tool): Offered => [tool.name, tool.inputSchema]),
    ...gemini.map((tool): Offered => [tool.name, tool.parametersJsonSchema]),
  ];
}

function isLegal([name, schema]: Offered): boolean {
  if (!/^[A-Za-z_][\w-]{0,63}$/.test(name)) return false;
  if (!schema) return true;
  const hasLegalNames = Object.keys(schema.properties).every((key) => /^[A-Za-z_]\w{0,63}$/.test(key));
  const plain = JSON.parse(stringifyJson(schema)) as object;
  return hasLegalNames && ajv.validateSchema(plain) === true && isSelfContained(plain);
}

/** No reference anywhere, and `items` on every array. */
function isSelfContained(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return true;
  const { $ref, type, items } = node as Record<string, unknown>;
  return (
    typeof $ref !== 'string' &&
    (!!items || ![type].flat().includes('array')) &&
    Object.values(node).every(isSelfContained)
  );
}
