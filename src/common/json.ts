import { randomBytes } from 'node:crypto';

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const MAX_JSON_DEPTH = 64;

// Exact numbers cross the native parser and printer as strings behind a mark that nobody can guess.
const MARK = randomBytes(12).toString('hex');
const MARKED = new RegExp(`"${MARK}(-?\\d[\\d.eE+-]*)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MAYBE_INEXACT = /\d{16}|\d[.eE][\d+-]|-0/;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** A JSON number whose digits a double would change, such as `9007199254740993` or `1.10`. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    return MARK + this.digits;
  }
}

/** Reads a number written as JSON writes it, keeping its digits. */
export function parseNumber(text: string): number | ExactNumber | undefined {
  if (!NUMBER.test(text)) return undefined;
  return fitsDouble(text) ? Number(text) : new ExactNumber(text);
}

function fitsDouble(digits: string): boolean {
  const value = Number(digits);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER && String(value) === digits;
}

/** `JSON.parse` that keeps every number's digits. */
export function parseJson(text: string): Json {
  const plain = JSON.parse(text) as Json;
  if (!MAYBE_INEXACT.test(text)) return plain;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || fitsDouble(token) ? token : `"${MARK}${token}"`,
  );
  if (marked.length === text.length) return plain;
  return mapJson(JSON.parse(marked) as Json, (leaf) =>
    typeof leaf === 'string' && leaf.startsWith(MARK) ? new ExactNumber(leaf.slice(MARK.length)) : leaf,
  );
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** `JSON.stringify` that writes an `ExactNumber` with its own digits. */
export function stringifyJson(value: unknown): string {
  return restoreNumbers(JSON.stringify(value));
}

/** Finishes text that a library made with `JSON.stringify` from values holding an `ExactNumber`. */
export function restoreNumbers(text: string): string {
  return text.includes(MARK) ? text.replace(MARKED, '$1') : text;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  );
}

export type JsonLeaf = Exclude<Json, Json[] | JsonObject>;

/** A copy with every leaf, and optionally every key, replaced. */
export function mapJson(value: Json, leaf: (value: JsonLeaf) => Json, key?: (key: string) => string): Json {
  if (Array.isArray(value)) return value.map((item) => mapJson(item, leaf, key));
  if (!isJsonObject(value)) return leaf(value);
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [key ? key(name) : name, mapJson(item, leaf, key)]),
  );
}

/** A copy for libraries that know only doubles. */
export function withDoubles(value: Json): Json {
  return mapJson(value, (leaf) => (leaf instanceof ExactNumber ? Number(leaf.digits) : leaf));
}

export function isDeeperThan(value: unknown, depth: number): boolean {
  if (!Array.isArray(value) && !isJsonObject(value)) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeperThan(item, depth - 1));
}

/** A value as it stands inside text: a string as is, anything else as JSON. */
export function toText(value: Json): string {
  return typeof value === 'string' ? value : stringifyJson(value);
}

/** Whether no string or key holds half of a surrogate pair, which UTF-8 cannot carry. */
export function isWellFormedJson(value: Json): boolean {
  if (typeof value === 'string') return value.isWellFormed();
  if (Array.isArray(value)) return value.every(isWellFormedJson);
  return (
    !isJsonObject(value) ||
    Object.entries(value).every(([key, item]) => key.isWellFormed() && isWellFormedJson(item))
  );
}

/** Whether two values would be stored alike, whatever the order of their keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  return toCanonicalJson(a) === toCanonicalJson(b);
}

export function toCanonicalJson(value: unknown): string {
  const sortKeys = (_: string, item: unknown): unknown =>
    isJsonObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item;
  return restoreNumbers(JSON.stringify(value ?? null, sortKeys));
}
