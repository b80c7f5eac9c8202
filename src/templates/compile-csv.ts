import { toText } from '../common/json.js';
import { isPlaceholder, join, type Part, type Placeholder, type Render, sourceOf } from './parts.js';

// Files that call themselves CSV are separated by any of these.
const SEPARATOR = /[,;\t]/;
const NEEDS_QUOTES = /[",;\t\r\n]/;

type Place = 'quoted' | 'wholeField' | 'partOfField';

/** Keeps each value inside its field, quoted as RFC 4180 says. */
export function compileCsv(parts: Part[]): Render<string> {
  const places = findPlaces(parts);
  return (values) =>
    join(parts, values, (value, name, part) => {
      const text = toText(value);
      if (!NEEDS_QUOTES.test(text)) return text;
      const place = places.get(part);
      if (place === 'partOfField')
        values.refuse(
          name,
          'fills part of a CSV field that has no quotes, so it cannot hold a quote, a comma, a semicolon, a tab or a line break',
        );
      const escaped = text.replaceAll('"', '""');
      return place === 'quoted' ? escaped : `"${escaped}"`;
    });
}

function findPlaces(parts: Part[]): Map<Placeholder, Place> {
  const separator = SEPARATOR.exec(sourceOf(parts).replace(/"[^"]*"/g, ''))?.[0];
  const isBoundary = (part: Part | undefined, at: number): boolean =>
    part === undefined || (!isPlaceholder(part) && [separator, '\r', '\n'].includes(part.at(at)));
  const places = new Map<Placeholder, Place>();
  let quotes = 0;
  for (const [index, part] of parts.entries()) {
    if (!isPlaceholder(part)) quotes += part.split('"').length - 1;
    else if (quotes % 2 === 1) places.set(part, 'quoted');
    else
      places.set(
        part,
        isBoundary(parts[index - 1], -1) && isBoundary(parts[index + 1], 0) ? 'wholeField' : 'partOfField',
      );
  }
  return places;
}
