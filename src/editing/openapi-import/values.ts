import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../../common/json.js';

// Real documents put the wrong kind of value in any place, so these read what is there and ignore the rest.

export function asObject(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function asList(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** Numbers count as text, since YAML reads an unquoted `2.0` or `404` as one. */
export function asText(value: Json | undefined): string {
  return typeof value === 'string' || isNumber(value) ? String(value) : '';
}

/** A list of texts, or one text standing in for such a list. */
export function asTexts(value: Json | undefined): string[] {
  return (Array.isArray(value) ? value : [value]).map(asText).filter(Boolean);
}

export function isNumber(value: Json | undefined): value is number | ExactNumber {
  return typeof value === 'number' || value instanceof ExactNumber;
}

export function isTrue(value: Json | undefined): boolean {
  return value === true || value === 'true';
}

export function own<T>(object: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}
