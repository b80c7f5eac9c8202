import { type Json, toText } from '../common/json.js';
import type { Values } from './values.js';

export interface Placeholder {
  name: string;
  /** Written `{+name}`: in a URL's path, its slashes stay. */
  spansSegments?: boolean;
}

/** Template text, cut into literal runs and declared placeholders. */
export type Part = string | Placeholder;

export type Render<T> = (values: Values) => T;

export const isPlaceholder = (part: Part | undefined): part is Placeholder => typeof part === 'object';

/** The placeholder, where it is all there is. */
export function wholeOf(parts: Part[]): Placeholder | undefined {
  return parts.length === 1 && isPlaceholder(parts[0]) ? parts[0] : undefined;
}

export function sourceOf(parts: Part[]): string {
  return parts.map((part) => (isPlaceholder(part) ? `{${part.name}}` : part)).join('');
}

/** Cuts at the first literal `separator`, so one inside a placeholder's name does not count. */
export function cut(parts: Part[], separator: string): [Part[], Part[] | undefined] {
  for (const [index, part] of parts.entries()) {
    const at = isPlaceholder(part) ? -1 : part.indexOf(separator);
    if (isPlaceholder(part) || at < 0) continue;
    const before = [...parts.slice(0, index), part.slice(0, at)];
    const after = [part.slice(at + separator.length), ...parts.slice(index + 1)];
    return [before.filter(Boolean), after.filter(Boolean)];
  }
  return [parts, undefined];
}

export function split(parts: Part[], separator: string): Part[][] {
  const groups: Part[][] = [[]];
  for (const part of parts) {
    const pieces = isPlaceholder(part) ? [part] : part.split(separator);
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) groups.push([]);
      if (piece) groups.at(-1)?.push(piece);
    }
  }
  return groups;
}

/** Joins the parts in one pass. Inside longer text, an omitted value is empty. */
export function join(
  parts: Part[],
  values: Values,
  encode: (value: Json, name: string, part: Placeholder) => string = toText,
): string {
  let text = '';
  for (const part of parts) {
    if (!isPlaceholder(part)) text += part;
    else {
      const value = values.get(part.name) ?? null;
      if (value !== null) text += encode(value, part.name, part);
    }
  }
  return text;
}

/** OpenAPI's `simple` style, which paths and headers use: an array is its items, joined by commas. */
export function toList(value: Json, encode: (text: string) => string = String): string {
  return (Array.isArray(value) ? value : [value]).map((item) => encode(toText(item))).join(',');
}
