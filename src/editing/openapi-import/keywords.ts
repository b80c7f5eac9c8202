import { isDeeperThan, parseNumber, stringifyJson } from '../../common/json.js';
import type { ExactNumber, Json, JsonObject } from '../../common/json.js';
import { asList, asText, asTexts, isNumber, isTrue, own } from './values.js';

const TYPES: Record<string, string> = {
  ...Object.fromEntries(
    ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'].map((t) => [t, t]),
  ),
  file: 'string',
  // Not in any specification, but common in documents.
  bool: 'boolean',
  int: 'integer',
  long: 'integer',
  float: 'number',
  double: 'number',
};
const FORMATS = new Set(['date', 'date-time', 'email', 'hostname', 'ipv4', 'ipv6', 'uri', 'uuid']);
const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'];
const BOUNDS = [
  ['minimum', 'exclusiveMinimum'],
  ['maximum', 'exclusiveMaximum'],
] as const;
const MAX_VALUE_DEPTH = 5;

export function typesOf(schema: JsonObject): string[] | undefined {
  // Kubernetes takes a port's number or its name, and tells them apart by type.
  if (schema.format === 'int-or-string' || schema['x-kubernetes-int-or-string'] === true)
    return ['integer', 'string'];
  const written = asList(schema.type).includes(null)
    ? [...asTexts(schema.type), 'null']
    : asTexts(schema.type);
  const types = written.map((type) => own(TYPES, type.toLowerCase()) ?? '');
  return types.length === 0 || types.includes('') ? undefined : [...new Set(types)];
}

/** `enum` or `const`, as values of the declared type: YAML makes numbers of `enum: [1, 2]` for a string. */
export function allowedValues(schema: JsonObject, types: string[] | undefined): Json[] | undefined {
  const written = schema.const === undefined ? asList(schema.enum) : [schema.const];
  if (written.length === 0 || isDeeperThan(written, MAX_VALUE_DEPTH)) return undefined;
  const [type, ...others] = types?.filter((type) => type !== 'null') ?? [];
  // An enumeration of scalars on a list or object was meant for its members.
  if ((type === 'array' || type === 'object') && typeof written[0] !== 'object') return undefined;
  const values = others.length > 0 ? written : written.map((value) => asType(value, type));
  return [...new Map(values.map((value) => [stringifyJson(value), value])).values()];
}

function asType(value: Json, type: string | undefined): Json {
  if (type === 'string' && (isNumber(value) || typeof value === 'boolean')) return String(value);
  if (typeof value !== 'string') return value;
  if (type === 'boolean' && /^(?:true|false)$/.test(value)) return value === 'true';
  return type === 'integer' || type === 'number' ? (parseNumber(value) ?? value) : value;
}

/** An allow-list, since one keyword that is unknown or has the wrong kind of value fails a model's request. */
export function constraintsOf(schema: JsonObject): JsonObject {
  const kept: JsonObject = {};
  for (const [inclusive, exclusive] of BOUNDS) {
    const [limit, strict] = [numberOf(schema[inclusive]), numberOf(schema[exclusive])];
    if (limit !== undefined) kept[isTrue(schema[exclusive]) ? exclusive : inclusive] = limit;
    if (strict !== undefined) kept[exclusive] = strict;
  }
  for (const keyword of COUNTS) {
    const count = numberOf(schema[keyword]);
    if (typeof count === 'number' && Number.isInteger(count) && count >= 0) kept[keyword] = count;
  }
  const { multipleOf, uniqueItems, pattern, format } = schema;
  // A fraction is left to the server: in doubles, 0.07 is no multiple of 0.01.
  if (typeof multipleOf === 'number' && Number.isInteger(multipleOf) && multipleOf > 0)
    kept.multipleOf = multipleOf;
  if (uniqueItems === true) kept.uniqueItems = true;
  if (typeof pattern === 'string' && pattern) kept.pattern = pattern;
  if (FORMATS.has(asText(format))) kept.format = asText(format);
  return kept;
}

/** Also from `"5"` or `5.0`. Only a number too large for a double stays exact. */
function numberOf(value: Json | undefined): number | ExactNumber | undefined {
  if (value === undefined) return undefined;
  const written = parseNumber(asText(value));
  const double = Number(written);
  if (!Number.isFinite(double)) return undefined;
  return Math.abs(double) <= Number.MAX_SAFE_INTEGER ? double : written;
}
