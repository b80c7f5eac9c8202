// Builds small documents for the specs, and runs their tools through the real template engine.
import { stringifyJson, type JsonObject } from '../../common/json.js';
import { compileArguments } from '../../templates/compile-arguments.js';
import { compileRequest, type RenderedRequest } from '../../templates/compile-request.js';
import { convertDocument } from './convert-document.js';
import type { Conversion, ConvertOptions, FetchText, ImportedTool } from './convert-document.js';

export const BASE = 'https://api.test';
export const STRING = { type: 'string' };
export const INTEGERS = { type: 'array', items: { type: 'integer' } };
export const FORM = 'application/x-www-form-urlencoded';

export const noFetch: FetchText = (url) => Promise.reject(new Error(`unexpected fetch of ${url}`));
export const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
export const object = (properties: object, rest: object = {}): object => ({
  type: 'object',
  properties,
  ...rest,
});
export const namesOf = (tool: ImportedTool): string[] => tool.arguments.map(({ name }) => name);

export function bodyOf(schema: object, type = 'application/json', encoding?: object): object {
  return { requestBody: { required: true, content: { [type]: { schema, encoding } } } };
}

export function param(place: string, name: string, schema: object = STRING, rest: object = {}): object {
  return { in: place, name, schema, ...rest };
}

export function openapi(paths: object, rest: object = {}): object {
  return { openapi: '3.0.3', info: { title: 'Bins' }, servers: [{ url: BASE }], paths, ...rest };
}

export function swagger(paths: object, rest: object = {}): object {
  return { swagger: '2.0', host: 'api.test', paths, ...rest };
}

/** A document with the one operation `POST /x`. */
export function post(operation: object, schemas: object = {}): object {
  return openapi({ '/x': { post: operation } }, { components: { schemas } });
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function keyed<T>(count: number, prefix: string, make: (index: number) => T): Record<string, T> {
  return Object.fromEntries(times(count, (index) => [`${prefix}${index}`, make(index)]));
}

/** Fails unless the template engine takes every tool without complaint. */
export async function convert(
  document: object | string,
  options: ConvertOptions = {},
  fetchText: FetchText = noFetch,
): Promise<Conversion> {
  const text = typeof document === 'string' ? document : stringifyJson(document);
  const conversion = await convertDocument(text, options, fetchText);
  for (const tool of conversion.tools) {
    const { issues, warnings } = compileRequest(tool);
    const illegal = namesOf(tool).filter((name) => !/^[A-Za-z_]\w{0,63}$/.test(name));
    requireNone([...issues, ...warnings, ...compileArguments(tool.arguments).issues, ...illegal]);
  }
  return conversion;
}

/** The document's only tool, with the import's warnings. */
export async function only(
  ...given: Parameters<typeof convert>
): Promise<ImportedTool & { warnings: string[] }> {
  const { tools, skipped, warnings } = await convert(...given);
  requireNone([...skipped, ...tools.slice(1)]);
  if (!tools[0]) throw new Error('The document gave no tool');
  return { ...tools[0], warnings };
}

export function problems(tool: ImportedTool, input: JsonObject): string[] {
  const { issues } = compileArguments(tool.arguments).check(input);
  return issues.map(({ message }) => message);
}

export function call(
  tool: ImportedTool,
  input: JsonObject = {},
  environment: JsonObject = {},
): RenderedRequest {
  const { values, issues } = compileArguments(tool.arguments).check(input);
  const rendered = compileRequest(tool).render(new Map([...values, ...Object.entries(environment)]));
  requireNone([...issues, ...rendered.issues]);
  return rendered.request;
}

function requireNone(found: unknown[]): void {
  if (found.length > 0) throw new Error(`Unexpected: ${stringifyJson(found)}`);
}
