import { randomInt } from 'node:crypto';

// Without vowels, so that it spells no word, and without the characters that people mix up.
const ALPHABET = 'BCDFGHJKMNPQRSTVWXZ23456789';

/** A code that a person can read off a page and type, such as `K7QM-X2TD`. */
export function newCode(): string {
  const half = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  return `${half()}-${half()}`;
}

/** Text without what people vary when they type a code: its case, spaces and hyphens. */
export function normalizeCode(text: string): string {
  return text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^A-Z\d]/g, '');
}
