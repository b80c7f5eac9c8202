import { LRUCache } from 'lru-cache';

// A longer secret is searched for piece by piece, which keeps each pattern small.
const PIECE_CHARS = 512;
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

const patterns = new LRUCache<string, RegExp[]>({
  maxSize: 2_000_000,
  sizeCalculation: (_, secret) => secret.length + 200,
});

/** Patterns that find a secret as written, URL-encoded, JSON- or XML-escaped, and inside base64. */
export function patternsOf(secret: string): RegExp[] {
  let found = patterns.get(secret);
  if (!found) patterns.set(secret, (found = piecesOf(secret).map(toPattern)));
  return found;
}

function piecesOf(secret: string): string[] {
  const characters = [...secret];
  return Array.from({ length: Math.ceil(characters.length / PIECE_CHARS) }, (_, index) => {
    const start = Math.max(0, Math.min(index * PIECE_CHARS, characters.length - PIECE_CHARS));
    return characters.slice(start, start + PIECE_CHARS).join('');
  });
}

function toPattern(secret: string): RegExp {
  const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
  const bytes = Buffer.from(secret);
  // As Latin-1 is how a server commonly reads a header's bytes.
  const forms = [
    escape(escape(secret)),
    escape(secret),
    secret,
    bytes.toString('latin1'),
    ...inBase64(bytes),
  ];
  return new RegExp(
    [...new Set(forms)].map((form) => form.replace(/[^A-Za-z\d]/gu, spellings)).join('|'),
    'g',
  );
}

/** The part of a base64 text that the secret alone decides, at each of its three alignments. */
function inBase64(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const text = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    const decided = text.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
    return offset === 0 ? [text, decided] : [decided];
  });
}

// Encoders disagree on which characters they escape, so each may be spelled either way.
function spellings(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const bytes = [...Buffer.from(character)].map((byte) => byte.toString(16).padStart(2, '0'));
  const point = character.codePointAt(0) ?? 0;
  const options = [
    bytes.map((byte) => `%(?:25)?${anyCase(byte)}`).join(''),
    units.map((unit) => `\\\\{1,2}u${anyCase(unit)}`).join(''),
    `&(?:#0*${point}|#x0*${anyCase(point.toString(16))}${character in ENTITIES ? `|${ENTITIES[character]}` : ''});`,
    units.map((unit) => `\\u${unit}`).join(''),
  ];
  if (character === '/') options.push('\\\\{1,3}/');
  if (character === ' ') options.push('\\+');
  return `(?:${options.join('|')})`;
}

function anyCase(hex: string): string {
  return hex.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}
