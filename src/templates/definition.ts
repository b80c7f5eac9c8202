import type { JsonObject } from '../common/json.js';

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD'] as const;
export const DATA_TYPES = ['STRING', 'NUMBER', 'BOOLEAN', 'ARRAY', 'OBJECT', 'FILE', 'ANY'] as const;
export const STYLES = ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'] as const;
export const SOURCES = ['TOOL', 'AGENT'] as const;
/** What a template may name beside its tool's own inputs. The run gives the values. */
export const RUN_PLACEHOLDERS: readonly string[] = ['$runId', '$sessionId', '$agentId', '$userId'];

export type Method = (typeof METHODS)[number];
export type DataType = (typeof DATA_TYPES)[number];
export type Style = (typeof STYLES)[number];
export type Source = (typeof SOURCES)[number];

export interface Header {
  key: string;
  value: string;
}

/** A query parameter or form field. `style` and `explode` mean what they do in OpenAPI. */
export interface Parameter extends Header {
  style?: Style;
  explode?: boolean;
}

export interface Argument {
  name: string;
  dataType: DataType;
  description?: string;
  required: boolean;
  /** Text read as `dataType`. */
  defaultValue?: string;
  /** JSON Schema 2020-12. It stands alone: a `$ref` points into its own `$defs`. */
  schema?: JsonObject;
  secret?: boolean;
}

export interface Variable {
  name: string;
  source: Source;
  value?: string;
  secret: boolean;
  /** A Python tool reads it with a default, so a run does not need it. */
  optional?: boolean;
}

export interface RequestTemplate {
  method: Method;
  url: string;
  headers: Header[];
  queryParams: Parameter[];
  body: string | null;
  form: Parameter[] | null;
}

/** What a template may name. */
export interface Inputs {
  arguments: Argument[];
  environment: Variable[];
}

/** The run's placeholders among these names. A tool's own input of such a name comes first. */
export function runPlaceholdersIn(names: Iterable<string>, inputs: Inputs): string[] {
  const isOwn = (name: string): boolean =>
    [...inputs.arguments, ...inputs.environment].some((input) => input.name === name);
  return [...names].filter((name) => RUN_PLACEHOLDERS.includes(name) && !isOwn(name));
}

export function isRead(method: Method): boolean {
  return method === 'GET' || method === 'HEAD';
}
