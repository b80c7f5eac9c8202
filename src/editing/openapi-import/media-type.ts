import type { JsonObject } from '../../common/json.js';
import { asObject } from './values.js';

export type BodyKind = 'json' | 'form' | 'multipart' | 'text' | 'xml' | 'other';

export interface Media {
  kind: BodyKind;
  contentType: string;
  /** The document gives a range, such as `image/*`. */
  isRange: boolean;
  definition: JsonObject;
}

/** In order of preference. A JSON Patch comes after a merge patch, whose fields make better arguments. */
const KINDS: [RegExp, BodyKind][] = [
  [/^application\/json$/, 'json'],
  [/^application\/merge-patch\+json$/, 'json'],
  [/[/+]json$/, 'json'],
  [/^application\/x-www-form-urlencoded$/, 'form'],
  [/^(?:\*|application)\/\*$|^[^/]*$/, 'json'],
  [/^multipart\/form-data$/, 'multipart'],
  [/^text\/(?!xml$)|[/+-](?:ndjson|jsonl|yaml|graphql|sql|jwt|sparql-query)$/, 'text'],
  [/[/+]xml$/, 'xml'],
  [/^/, 'other'],
];

/** A request body's media types, the one that a template sends best first. */
export function rankMedia(content: JsonObject): Media[] {
  const ranked = Object.entries(content).map(([written, definition]) => {
    const type = written.replace(/;.*/s, '').trim().toLowerCase();
    const rank = KINDS.findIndex(([pattern]) => pattern.test(type));
    const kind = KINDS[rank]?.[1] ?? 'other';
    const isRange = /\*|^[^/]*$/.test(type);
    const contentType = isRange ? concreteType(kind, type) : written.trim();
    return { rank, kind, contentType, isRange, definition: asObject(definition) };
  });
  return ranked.sort((a, b) => a.rank - b.rank);
}

/** For a range such as `text/*`, or for what is no media type at all. */
function concreteType(kind: BodyKind, range: string): string {
  if (kind === 'json') return 'application/json';
  return kind === 'text' ? 'text/plain' : range;
}
