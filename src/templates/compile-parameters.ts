import { unescape } from 'node:querystring';
import type { Issue } from '../common/issue.js';
import { isJsonObject, type Json, toText } from '../common/json.js';
import { compileGraphql } from './compile-graphql.js';
import type { Parameter } from './definition.js';
import { cut, isPlaceholder, join, type Part, type Render, sourceOf, split, wholeOf } from './parts.js';
import type { Scope } from './scope.js';

/** A key and its value, both encoded. A bare key has no value. */
export type Pair = [key: string, value?: string];
type Encode = (text: string) => string;

/** A parameter whose key and literal text are encoded already. */
interface Encoded extends Pick<Parameter, 'style' | 'explode'> {
  key: string;
  parts: Part[] | undefined;
  /** In place of `parts`, for a GraphQL query. */
  query?: Render<string>;
}

/** Escapes only what cannot stand in a URL, so the rest stays as written. */
export function escapeUrlText(text: string, beforeValue = false): string {
  const escaped = text.replace(/[^\x21-\x7e]+/g, encodeURIComponent);
  // A trailing % would otherwise form an escape with the start of the value.
  return beforeValue ? escaped.replace(/%(?=[\da-f]?$)/i, '%25') : escaped;
}

export function toQueryString(pairs: Pair[]): string {
  return pairs.map((pair) => pair.join('=')).join('&');
}

/** Reads `a=1&b={b}`, as written in a URL or a form body. */
export function compileEncoded(text: Part[], path: Issue['path'], scope: Scope): Encoded[] {
  if (text.length === 0) return [];
  return split(text, '&').map((pair) => {
    const [key, value] = cut(pair, '=');
    if (key.some(isPlaceholder)) {
      scope.refuse(
        path,
        `${sourceOf(key)} stands where a parameter's name does. Write name=${sourceOf(key)}`,
      );
    }
    const query =
      sourceOf(key) === 'query' &&
      value &&
      compileGraphql(unescape(sourceOf(value).replaceAll('+', ' ')), scope);
    // A query with nothing to fill in is sent as it was written.
    if (query && value.some(isPlaceholder)) return { key: 'query', parts: undefined, query };
    scope.requireWhole(value ?? []);
    const parts = value?.map((part, index) =>
      isPlaceholder(part) ? part : escapeUrlText(part, index < value.length - 1),
    );
    return { key: escapeUrlText(sourceOf(key)), parts };
  });
}

export function compileParameters(
  parameters: (Parameter | Encoded)[],
  scope: Scope,
  encode: Encode = encodeURIComponent,
): Render<Pair[]> {
  const entries = parameters.map((entry) => ('parts' in entry ? entry : encodeEntry(entry, scope, encode)));
  const keys = new Set(entries.map(({ key }) => key));

  return (values) => {
    const pairs: Pair[] = [];
    for (const entry of entries) {
      const whole = entry.parts && wholeOf(entry.parts);
      if (entry.query) pairs.push([entry.key, encode(entry.query(values))]);
      else if (!entry.parts) pairs.push([entry.key]);
      else if (!whole) pairs.push([entry.key, join(entry.parts, values, (value) => encode(toText(value)))]);
      else {
        for (const pair of serialize(entry, values.get(whole.name) ?? null, encode)) {
          if (pair[0] === entry.key || !keys.has(pair[0])) pairs.push(pair);
          else values.refuse(whole.name, `cannot set "${pair[0]}", which is another parameter`);
        }
      }
    }
    return pairs;
  };
}

function encodeEntry({ key, value, style, explode }: Parameter, scope: Scope, encode: Encode): Encoded {
  const query = key === 'query' && compileGraphql(value, scope);
  if (query) return { key, parts: undefined, query };
  const parts = scope.parse(value);
  scope.requireWhole(parts);
  return {
    key: encode(key),
    parts: parts.map((part) => (isPlaceholder(part) ? part : encode(part))),
    style,
    explode,
  };
}

function serialize({ key, style, explode }: Encoded, value: Json, encode: Encode): Pair[] {
  if (value === null) return [];
  if (style === 'deepObject') return flatten(key, value, encode);

  const text = (item: Json): string => encode(toText(item));
  const exploded = explode ?? (style === undefined || style === 'form');
  const delimiter = style === 'spaceDelimited' ? encode(' ') : style === 'pipeDelimited' ? encode('|') : ',';
  if (Array.isArray(value)) {
    return exploded ? value.map((item) => [key, text(item)]) : [[key, value.map(text).join(delimiter)]];
  }
  // An object becomes parameters of its own only where the template asks for that.
  if (!isJsonObject(value) || (style === undefined && explode === undefined)) return [[key, text(value)]];
  const members = Object.entries(value).filter(([, item]) => item !== null);
  if (!exploded) return [[key, members.flat().map(text).join(delimiter)]];
  return members.flatMap(([name, item]) => serialize({ key: encode(name), parts: [] }, item, encode));
}

function flatten(key: string, value: Json, encode: Encode): Pair[] {
  if (value === null) return [];
  if (!Array.isArray(value) && !isJsonObject(value)) return [[key, encode(toText(value))]];
  return Object.entries(value).flatMap(([name, item]) => flatten(key + encode(`[${name}]`), item, encode));
}
