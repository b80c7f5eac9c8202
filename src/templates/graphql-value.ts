import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../common/json.js';

const NAME = /^[A-Za-z_]\w*$/;
const KEYWORD = /^(?:true|false|null)$/;

/** Text as it stands inside a GraphQL string, whose escapes are JSON's. */
export function escapeGraphql(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/**
 * A value as a GraphQL literal. Text is a string, unless its schema lists it in `enum`, which makes it an enum value.
 * `refuse` is called for a member's name that GraphQL cannot write.
 */
export function toGraphqlLiteral(
  value: Json,
  schema: Json | undefined,
  refuse: (key: string) => void,
): string {
  const { enum: choices, items, properties } = isJsonObject(schema) ? schema : ({} as JsonObject);
  if (Array.isArray(value))
    return `[${value.map((item) => toGraphqlLiteral(item, items, refuse)).join(', ')}]`;
  if (isJsonObject(value)) {
    const members = Object.entries(value).map(([key, item]) => {
      if (!NAME.test(key)) refuse(key);
      return `${key}: ${toGraphqlLiteral(item, isJsonObject(properties) ? properties[key] : undefined, refuse)}`;
    });
    return `{${members.join(', ')}}`;
  }
  const isEnum = typeof value === 'string' && Array.isArray(choices) && choices.includes(value);
  return isEnum && NAME.test(value) && !KEYWORD.test(value) ? value : stringifyJson(value);
}
