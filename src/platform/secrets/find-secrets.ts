import { unescape } from 'node:querystring';

export type Span = [start: number, end: number];

// Searching everywhere for a shorter value would damage results that merely contain it.
export const MIN_SEARCHED_CHARS = 8;

const TAIL = '%[89ab][\\da-f]';
const ESCAPE = new RegExp(
  [
    `%[0-7][\\da-f]|%[cd][\\da-f]${TAIL}|%e[\\da-f](?:${TAIL}){2}|%f[0-4](?:${TAIL}){3}`,
    `\\\\(?:u[\\da-f]{4}|x[\\da-f]{2}|["'\\\\/bfnrt])`,
    '&(?:#\\d{1,6}|#x[\\da-f]{1,5}|amp|lt|gt|quot|apos);',
  ].join('|'),
  'gi',
);
const NAMED: Record<string, string> = {
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
};

/** The text to look for: the secret as written, as a server may misread it, and inside base64. */
export function needlesOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // Unescaping a text also unescapes whatever in the secret itself looks like an escape.
  const forms = [
    secret,
    unescapeAll(secret),
    unescapeAll(unescapeAll(secret)),
    // As a CSV field holds it.
    secret.replaceAll('"', '""'),
    bytes.toString('latin1'),
    ...inBase64(bytes),
  ];
  return [
    ...new Set(
      forms.filter((form) => form === secret || form.length >= MIN_SEARCHED_CHARS).map(withPlusAsSpace),
    ),
  ];
}

export function occurrencesOf(needles: string[], text: string): Span[] {
  const spans: Span[] = [];
  for (const needle of needles) {
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + needle.length)) {
      spans.push([at, at + needle.length]);
    }
  }
  return spans;
}

/**
 * What `find` finds in the text, under up to `layers` of URL, JSON, Python or XML escaping. Encoders disagree
 * on what they escape, so the text is unescaped and searched, which costs the same for any secret.
 */
export function findSpans(text: string, layers: number, find: (layer: string) => Span[]): Span[] {
  const spans = find(withPlusAsSpace(text));
  const unescaped = layers > 0 ? unescapeAll(text) : text;
  const inner = unescaped.length < text.length ? findSpans(unescaped, layers - 1, find) : [];
  if (inner.length === 0) return spans;
  const places = placesIn(text);
  return spans.concat(inner.map(([start, end]) => [places[start] as number, places[end] as number]));
}

/** The part of a base64 text that the secret alone decides, at each of its three alignments. */
function inBase64(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const text = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    const decided = text.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
    return offset === 0 ? [text, decided] : [decided];
  });
}

// A form writes a space as a plus, so the two count as one.
export function withPlusAsSpace(text: string): string {
  return text.replaceAll('+', ' ');
}

export function unescapeAll(text: string): string {
  return text.replace(ESCAPE, unescapeOne);
}

function unescapeOne(escape: string): string {
  if (escape.startsWith('%')) return unescape(escape);
  const name = escape.startsWith('&') ? escape.slice(1, -1) : escape.slice(1);
  if (/^#\d/.test(name)) return String.fromCodePoint(Number(name.slice(1)));
  if (/^#?[ux]./i.test(name)) return String.fromCodePoint(parseInt(name.replace(/^#?./, ''), 16));
  return NAMED[name] ?? name;
}

/** For each position in the unescaped text, the one in the original. */
function placesIn(text: string): Uint32Array {
  const places = new Uint32Array(text.length + 1);
  let [from, to] = [0, 0];
  for (const { 0: escape, index } of text.matchAll(ESCAPE)) {
    while (from < index) places[to++] = from++;
    for (let units = unescapeOne(escape).length; units > 0; units--) places[to++] = index;
    from += escape.length;
  }
  while (from <= text.length) places[to++] = from++;
  return places;
}
