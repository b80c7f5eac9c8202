import { unescape } from 'node:querystring';
import { isJsonObject, type Json, JsonText, mapJson, parseJson, stringifyJson } from '../../common/json.js';
import { MASK, passwordOf } from '../../templates/secret-places.js';
import { findSpans, needlesOf, type Span } from './find-secrets.js';

// Searching for a shorter value would damage results that merely contain it.
const MIN_SEARCHED_CHARS = 8;
// Each one is a pass over every result.
const MAX_SECRETS = 100;
const ESCAPE_LAYERS = 2;

export class TooManySecretsError extends Error {
  constructor() {
    super(
      `A call is limited to ${MAX_SECRETS} secret values, counting each item of a secret array or object`,
    );
  }
}

/** The secrets of one run, and the means to take them out of whatever it gives back. */
export class Masker {
  /** How many places were masked so far. */
  hits = 0;
  private readonly secrets: string[] = [];
  private readonly needles: string[] = [];

  add(secret: Json | undefined): void {
    if (secret === undefined || secret === null) return;
    if (Array.isArray(secret) || isJsonObject(secret))
      return Object.values(secret).forEach((item) => this.add(item));
    // Trimmed, since the other side would see a header's value that way.
    const text = secret.toString().trim();
    if (text.length < MIN_SEARCHED_CHARS || this.secrets.includes(text)) return;
    if (this.secrets.push(text) > MAX_SECRETS) throw new TooManySecretsError();
    this.needles.push(...needlesOf(text));
    this.addParts(text);
  }

  /** A server may quote the token without its scheme, or the password without its URL. */
  private addParts(text: string): void {
    const [, scheme, token] = /^(bearer|basic|token) +(\S+)$/i.exec(text) ?? [];
    this.add(token);
    if (token && scheme?.toLowerCase() === 'basic')
      this.add(
        Buffer.from(token, 'base64')
          .toString()
          .replace(/^[^:]*:/, ''),
      );
    this.add(unescape(passwordOf(text) ?? ''));
  }

  text(text: string): string {
    if (this.needles.length === 0 || text.length < MIN_SEARCHED_CHARS) return text;
    const spans = findSpans(text, this.needles, ESCAPE_LAYERS);
    this.hits += spans.length;
    return spans.length === 0 ? text : blank(text, spans);
  }

  json<T extends Json | JsonText>(value: T): T {
    // Most values hold no secret, which one search of their JSON shows.
    if (
      this.needles.length === 0 ||
      findSpans(stringifyJson(value), this.needles, ESCAPE_LAYERS + 1).length === 0
    )
      return value;
    const maskLeaf = (leaf: Json): Json => {
      if (leaf === null || typeof leaf === 'boolean') return leaf;
      const text = (leaf as string | number).toString();
      const masked = this.text(text);
      return masked === text ? leaf : masked;
    };
    return mapJson(value instanceof JsonText ? parseJson(value.text) : value, maskLeaf, (key) =>
      this.text(key),
    ) as T;
  }

  bytes(bytes: Buffer): Buffer {
    return this.needles.length === 0 ? bytes : Buffer.from(this.text(bytes.toString('latin1')), 'latin1');
  }

  /** Drops the end of text that was cut, where the first half of a secret would go unrecognised. */
  trimCutEnd(text: string): string {
    const longest = Math.max(0, ...this.secrets.map(({ length }) => length));
    return text.slice(0, Math.max(0, text.length - longest * 6)).toWellFormed();
  }
}

// Found first and replaced together, so that masking one secret cannot hide an overlapping one.
function blank(text: string, spans: Span[]): string {
  let result = '';
  let from = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= from) result += text.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return result + text.slice(from);
}
