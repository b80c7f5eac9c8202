import { unescape } from 'node:querystring';
import { isJsonObject, type Json, mapJson } from '../../common/json.js';
import { MASK, passwordOf } from '../../templates/secret-places.js';
import { patternsOf } from './secret-pattern.js';

// Searching for a shorter value would damage results that merely contain it.
const MIN_SEARCHED_CHARS = 8;

/** The secrets of one run, and the means to take them out of whatever it gives back. */
export class Masker {
  /** How many places were masked so far. */
  hits = 0;
  private readonly secrets = new Set<string>();

  get isEmpty(): boolean {
    return this.secrets.size === 0;
  }

  add(secret: Json | undefined): void {
    if (secret === undefined || secret === null) return;
    if (Array.isArray(secret) || isJsonObject(secret))
      return Object.values(secret).forEach((item) => this.add(item));
    // Trimmed, since the other side would see a header's value that way.
    const text = secret.toString().trim();
    if (text.length < MIN_SEARCHED_CHARS || this.secrets.has(text)) return;
    this.secrets.add(text);
    this.addParts(text);
  }

  /** A server may quote the token without its scheme, or the password without its URL. */
  private addParts(text: string): void {
    const [, scheme, token] = /^(bearer|basic|token) +(\S+)$/i.exec(text) ?? [];
    this.add(token);
    if (token && scheme?.toLowerCase() === 'basic') {
      this.add(
        Buffer.from(token, 'base64')
          .toString()
          .replace(/^[^:]*:/, ''),
      );
    }
    this.add(unescape(passwordOf(text) ?? ''));
  }

  text(text: string): string {
    if (text.length < MIN_SEARCHED_CHARS) return text;
    const spans: [number, number][] = [];
    for (const secret of this.secrets) {
      for (const pattern of patternsOf(secret)) {
        for (let match; (match = pattern.exec(text));) spans.push([match.index, pattern.lastIndex]);
      }
    }
    this.hits += spans.length;
    return spans.length === 0 ? text : blank(text, spans);
  }

  json<T extends Json>(value: T): T {
    if (this.isEmpty) return value;
    const maskLeaf = (leaf: Json): Json => {
      if (leaf === null || typeof leaf === 'boolean') return leaf;
      const text = (leaf as string | number).toString();
      const masked = this.text(text);
      return masked === text ? leaf : masked;
    };
    return mapJson(value, maskLeaf, (key) => this.text(key)) as T;
  }

  bytes(bytes: Buffer): Buffer {
    return this.isEmpty ? bytes : Buffer.from(this.text(bytes.toString('latin1')), 'latin1');
  }

  /** Drops the end of text that was cut, where the first half of a secret would go unrecognised. */
  trimCutEnd(text: string): string {
    const longest = Math.max(0, ...[...this.secrets].map(({ length }) => length));
    return text.slice(0, Math.max(0, text.length - longest * 6)).toWellFormed();
  }
}

// Found first and replaced together, so that masking one secret cannot hide an overlapping one.
function blank(text: string, spans: [number, number][]): string {
  let result = '';
  let from = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= from) result += text.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return result + text.slice(from);
}
