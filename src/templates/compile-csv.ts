import { toText } from '../common/json.js';
import { MarkedText, type Stretch } from './marked-text.js';
import { isPlaceholder, join, type Part, type Render } from './parts.js';

// Files that call themselves CSV are separated by any of these.
const SEPARATORS = [',', ';', '\t', '|'];
const NEEDS_QUOTES = /[",;\t|\r\n]/;

/** Keeps each value inside its field, which gets quotes as in RFC 4180 when a value needs them. */
export function compileCsv(parts: Part[]): Render<string> {
  const marked = new MarkedText(parts);
  const separator = findSeparator(marked.text);
  // A quote opens a field only at its start. Spaces before it and a byte order mark are no part of the field.
  const fields = new RegExp(`(?:"[^"]*")+|[^${separator}\\r\\n \\ufeff][^${separator}\\r\\n]*`, 'g');
  const stretches = [...marked.text.matchAll(fields)]
    .filter(([field]) => marked.hasPlaceholder(field))
    .map(({ 0: field, index }): Stretch => {
      const isQuoted = field.startsWith('"') && field.endsWith('"');
      const inner = marked.toParts(isQuoted ? field.slice(1, -1).replaceAll('""', '"') : field);
      return { start: index, end: index + field.length, render: compileField(inner, isQuoted) };
    });
  return marked.compile(stretches, (rest) => (values) => join(rest, values));
}

function compileField(parts: Part[], isQuoted: boolean): Render<string> {
  const placeholders = parts.filter(isPlaceholder);
  return (values) => {
    const text = join(parts, values);
    const needsQuotes =
      isQuoted || placeholders.some(({ name }) => NEEDS_QUOTES.test(toText(values.get(name) ?? '')));
    return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
  };
}

/** The one that the template has most often, outside quotes. */
function findSeparator(text: string): string {
  const unquoted = text.replace(/"[^"]*"/g, '');
  const counts = SEPARATORS.map((separator) => unquoted.split(separator).length);
  return SEPARATORS[counts.indexOf(Math.max(...counts))] as string;
}
