import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../common/json.js';
import { allowedValues, constraintsOf, typesOf } from './keywords.js';
import { asList, asObject, asText, asTexts, isNumber, isTrue } from './values.js';

/** One level of a schema, the same for every OpenAPI version. Schemas inside it are still as written. */
export interface Shape {
  /** Without `null`. Absent where any type will do. */
  types?: string[];
  nullable?: boolean;
  values?: Json[];
  /** What the values of an enumeration stand for, by their JSON text. */
  labels?: Map<string, string>;
  description?: string;
  /** What the server assumes for an omitted value, as text for a description. */
  fallback?: string;
  readOnly?: boolean;
  binary?: boolean;
  /** Text that stands for bytes, such as base64. */
  encoded?: boolean;
  secret?: boolean;
  /** Keywords that hold no schema, in their 2020-12 form. */
  constraints: JsonObject;
  properties: Map<string, Json>;
  required: Set<string>;
  additional?: Json;
  items?: Json;
  alternatives?: Json[];
}

/** What a schema says by itself, leaving aside `$ref` and `allOf`. */
export function ownShape(schema: JsonObject): Shape {
  const types = typesOf(schema);
  const values = allowedValues(schema, types);
  const properties = new Map(Object.entries(asObject(schema.properties)));
  const alternatives = asList(schema.oneOf ?? schema.anyOf);
  // Draft 3 marked the property itself, and many documents still do.
  const marked = [...properties.keys()].filter((name) => asObject(properties.get(name)).required === true);
  return {
    types: types?.filter((type) => type !== 'null'),
    nullable:
      isTrue(schema.nullable ?? schema['x-nullable']) || (types?.includes('null') ?? values?.includes(null)),
    values: values?.filter((value) => value !== null),
    description: asText(schema.description) || undefined,
    fallback:
      typeof schema.default === 'boolean' ? String(schema.default) : asText(schema.default) || undefined,
    readOnly: isTrue(schema.readOnly),
    binary: isBinary(schema),
    encoded: schema.format === 'byte' || schema.format === 'base64' || Boolean(schema.contentEncoding),
    secret: schema.format === 'password',
    constraints: constraintsOf(schema),
    properties,
    required: new Set([...asTexts(schema.required), ...marked]),
    additional: schema.patternProperties ? true : schema.additionalProperties,
    items: itemsOf(schema),
    alternatives: alternatives.length > 0 ? alternatives : undefined,
  };
}

function isBinary({ type, format, contentEncoding, contentMediaType }: JsonObject): boolean {
  if (type === 'file' || format === 'binary' || contentEncoding === 'binary') return true;
  return !contentEncoding && /^(?!text\/|.*(?:json|xml))./.test(asText(contentMediaType));
}

/** A tuple becomes a list of any of its members, since providers want one `items`. */
function itemsOf({ items, prefixItems }: JsonObject): Json | undefined {
  const members = [...asList(prefixItems), ...asList(items)];
  if (members.length === 0) return isJsonObject(items) ? items : undefined;
  return { anyOf: isJsonObject(items) ? [...members, items] : members };
}

/** A shape for values that fit both. Where that cannot be said, `over` wins, which refuses no valid value. */
export function mergeShapes(base: Shape, over: Shape): Shape {
  const properties = new Map(base.properties);
  for (const [name, schema] of over.properties)
    properties.set(name, both(properties.get(name), schema) ?? {});
  return {
    types: common(base.types, over.types, (type) => (type === 'integer' ? 'number' : type), narrowest),
    nullable: over.nullable ?? base.nullable,
    values: common(base.values, over.values, stringifyJson, (value) => value),
    labels: over.labels ?? base.labels,
    description: over.description ?? base.description,
    fallback: over.fallback ?? base.fallback,
    readOnly: base.readOnly || over.readOnly,
    binary: base.binary || over.binary,
    encoded: base.encoded || over.encoded,
    secret: base.secret || over.secret,
    constraints: mergeConstraints(base.constraints, over.constraints),
    properties,
    required: new Set([...base.required, ...over.required]),
    additional:
      over.additional ?? (over.properties.size > 0 && !base.additional ? undefined : base.additional),
    items: both(base.items, over.items),
    alternatives: over.alternatives ?? base.alternatives,
  };
}

function both(first: Json | undefined, second: Json | undefined): Json | undefined {
  return first && second && first !== second ? { allOf: [first, second] } : (second ?? first);
}

function narrowest(type: string, other: string): string {
  return other === 'integer' ? other : type;
}

function common<T>(
  base: T[] | undefined,
  over: T[] | undefined,
  keyOf: (item: T) => string,
  pick: (item: T, other: T) => T,
): T[] | undefined {
  if (!base || !over) return over ?? base;
  const known = new Map(base.map((item) => [keyOf(item), item]));
  const shared = over.flatMap((item) => {
    const other = known.get(keyOf(item));
    return other === undefined ? [] : [pick(item, other)];
  });
  // Authors use `allOf` to override too, and a schema that nothing fits helps nobody.
  return shared.length > 0 ? shared : over;
}

function mergeConstraints(base: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...base, ...over };
  for (const [keyword, limit] of Object.entries(base)) {
    if (!isNumber(limit)) continue;
    const excess = Number(limit) - Number(merged[keyword]);
    if (/min/i.test(keyword) ? excess > 0 : /max/i.test(keyword) && excess < 0) merged[keyword] = limit;
  }
  return merged;
}

/** The declared types, or those that the other keywords imply. */
export function impliedTypes(shape: Shape): string[] | undefined {
  if (shape.types) return shape.types;
  if (shape.properties.size > 0 || isJsonObject(shape.additional)) return ['object'];
  if (shape.items) return ['array'];
  const kinds = [...new Set(shape.values?.map((value) => typeof value))];
  return kinds.length === 1 && kinds[0] !== 'object' ? kinds : undefined;
}

/** Its properties, and after them those that it requires without describing. */
export function* propertiesOf({ properties, required, additional }: Shape): Generator<[string, Json]> {
  yield* properties;
  if (additional === false) return;
  for (const name of required)
    if (!properties.has(name)) yield [name, isJsonObject(additional) ? additional : {}];
}

export function isOnly(shape: Shape, type: string): boolean {
  return impliedTypes(shape)?.join() === type;
}
