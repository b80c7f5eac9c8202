import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { isUtf8 } from 'node:buffer';
import { isDeeperThan, type Json, JsonText, parseJson } from '../../common/json.js';
import { isJsonType } from '../../templates/compile-body.js';
import type { Reply } from './exchange.js';

const TEXT = /^text\/|[/+](xml|yaml)$|^application\/(javascript|x-www-form-urlencoded|x-ndjson)$/;
const BINARY = /^(image|audio|video|font)\/|^application\/(octet-stream|pdf|zip|gzip)$/;
// Deeper JSON stays text, since whatever walks it could run out of stack.
const MAX_DEPTH = 512;
const LARGE_CHARS = 65_536;
// An escaped backslash, a whole pair, or half of one.
const SURROGATE_ESCAPES = /\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\ud[89a-f][\da-f]{2}/gi;
const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

export function mediaTypeOf({ headers }: Reply): string {
  return headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
}

export function isBinary(reply: Reply): boolean {
  const type = mediaTypeOf(reply);
  if (TEXT.test(type) || isJsonType(type)) return false;
  return BINARY.test(type) || (!charsetOf(reply) && (!isUtf8(reply.body) || reply.body.includes(0)));
}

/** By its BOM, else its declared charset, else as UTF-8. */
export function textOf(reply: Reply): string {
  return legacyHookDecode(reply.body, charsetOf(reply) ?? 'utf-8');
}

/** JSON as a value, and other text as a string. */
export function valueOf(reply: Reply): Json | JsonText {
  const text = textOf(reply);
  const type = mediaTypeOf(reply);
  const isJson = type === '' ? /^\s*[{[]/.test(text) : isJsonType(type);
  if (!isJson || reply.truncated) return text;
  const wellFormed = text.replace(SURROGATE_ESCAPES, (escape) => (escape.length === 6 ? '\\ufffd' : escape));
  try {
    if (text.length <= MAX_DEPTH) return parseJson(wellFormed);
    const isLarge = text.length > LARGE_CHARS && /^\s*[{[]/.test(text);
    const value = isLarge ? (JSON.parse(wellFormed) as Json) : parseJson(wellFormed);
    if (isDeeperThan(value, MAX_DEPTH)) return text;
    return isLarge ? new JsonText(wellFormed.replace(STRING_OR_SPACE, '$1')) : value;
  } catch {
    return text;
  }
}

function charsetOf({ headers }: Reply): string | null {
  const label = /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(headers['content-type'] ?? '')?.[1];
  return label ? normalizeEncoding(label) : null;
}
