import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { isUtf8 } from 'node:buffer';
import { isDeeperThan, type Json, mapJson, tryParseJson } from '../../common/json.js';
import type { Reply } from './exchange.js';

const TEXT = /^text\/|[/+](json|xml|yaml)$|^application\/(javascript|x-www-form-urlencoded|x-ndjson)$/;
const BINARY = /^(image|audio|video|font)\/|^application\/(octet-stream|pdf|zip|gzip)$/;
// Deeper JSON stays text, since whatever walks it could run out of stack.
const MAX_DEPTH = 512;

export function mediaTypeOf({ headers }: Reply): string {
  return headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
}

export function isBinary(reply: Reply): boolean {
  const type = mediaTypeOf(reply);
  if (TEXT.test(type)) return false;
  return BINARY.test(type) || (!charsetOf(reply) && (!isUtf8(reply.body) || reply.body.includes(0)));
}

/** By its BOM, else its declared charset, else as UTF-8. */
export function textOf(reply: Reply): string {
  return legacyHookDecode(reply.body, charsetOf(reply) ?? 'utf-8');
}

/** JSON as a value, and other text as a string. */
export function valueOf(reply: Reply): Json {
  const text = textOf(reply);
  const type = mediaTypeOf(reply);
  const isJson = type === '' ? /^\s*[{[]/.test(text) : /[/+]json$/.test(type);
  const value = isJson && !reply.truncated ? tryParseJson(text) : undefined;
  if (value === undefined || (text.length > MAX_DEPTH && isDeeperThan(value, MAX_DEPTH))) return text;
  if (!/\\ud[89a-f]/i.test(text)) return value;
  return mapJson(
    value,
    (leaf) => (typeof leaf === 'string' ? leaf.toWellFormed() : leaf),
    (key) => key.toWellFormed(),
  );
}

function charsetOf({ headers }: Reply): string | null {
  const label = /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(headers['content-type'] ?? '')?.[1];
  return label ? normalizeEncoding(label) : null;
}
