import { isJsonObject, type Json, type JsonObject } from '../../common/json.js';
import type { Api } from './api.js';
import { DocumentError, Unsupported } from './errors.js';
import { asObject, asText, asTexts } from './values.js';

const METHOD_KEYS = new Set(['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query']);

export interface Operation {
  /** Such as `GET /pets/{id}`. */
  key: string;
  method: string;
  path: string;
  pathItem: JsonObject;
  definition: JsonObject;
  /** Why the definition could not be read. */
  fault?: string;
}

export async function listOperations({ root, references }: Api): Promise<Operation[]> {
  const read = async (value: Json): Promise<{ definition: JsonObject; fault?: string }> => {
    try {
      if (!isJsonObject(value)) throw new Unsupported('Its definition is not an object');
      const definition = await references.withFiles(() => references.resolve(value));
      return { definition };
    } catch (error) {
      if (error instanceof Unsupported) return { definition: {}, fault: error.message };
      throw error;
    }
  };
  const operations: Operation[] = [];
  for (const [path, value] of Object.entries(asObject(root.paths))) {
    if (path.startsWith('x-') || value === null) continue;
    const { definition: pathItem, fault } = await read(value);
    if (fault) operations.push({ key: path, method: '', path, pathItem, definition: {}, fault });
    for (const [key, operation] of Object.entries(pathItem)) {
      if (!METHOD_KEYS.has(key.toLowerCase())) continue;
      const method = key.toUpperCase();
      operations.push({ key: `${method} ${path}`, method, path, pathItem, ...(await read(operation)) });
    }
  }
  return operations;
}

/** Those that are named or have one of the tags. With no selection, all. */
export function selectOperations(all: Operation[], names: string[] = [], tags: string[] = []): Operation[] {
  if (names.length + tags.length === 0) return all;
  const namesOf = ({ key, definition }: Operation): string[] => [key, asText(definition.operationId)];
  const tagsOf = ({ definition }: Operation): string[] => asTexts(definition.tags);
  const wantedNames = new Set(
    names.map((name) => name.replace(/^[a-z]+(?= \/)/i, (verb) => verb.toUpperCase())),
  );
  const wantedTags = new Set(tags);
  requireMatches('The document has no operation', wantedNames, new Set(all.flatMap(namesOf)));
  requireMatches('No operation has the tag', wantedTags, new Set(all.flatMap(tagsOf)));
  return all.filter(
    (operation) =>
      namesOf(operation).some((name) => wantedNames.has(name)) ||
      tagsOf(operation).some((tag) => wantedTags.has(tag)),
  );
}

export function requireMatches(problem: string, wanted: Iterable<string>, known: Set<string>): void {
  const missing = [...wanted].filter((name) => !known.has(name));
  if (missing.length > 0)
    throw new DocumentError(`${problem} ${missing.map((name) => `"${name}"`).join(', ')}`);
}
