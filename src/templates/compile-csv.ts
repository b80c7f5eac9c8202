import { toText } from '../common/json.js';
import { MarkedText, type Stretch } from './marked-text.js';
import { isPlaceholder, join, type Part, type Render } from './parts.js';
import type { Values } from './values.js';

// Files that call themselves CSV are separated by any of these.
const SEPARATORS = [',', ';', '\t', '|'];
const NEEDS_QUOTES = /[",;\t|\r\n]/;

/** Keeps each value inside its field, which gets quotes as in RFC 4180 when a value needs them. */
export function compileCsv(parts: Part[]): Render<string> {
  const marked = new MarkedText(parts);
  const { separator, isSure } = findSeparator(marked.text);
  // A quote opens a field only at its start, and a byte order mark is no part of the first field.
  const fields = new RegExp(` *(?:"[^"]*")+|[^${separator}\\r\\n\\ufeff][^${separator}\\r\\n]*`, 'g');
  const stretches = [...marked.text.matchAll(fields)]
    .filter(([field]) => marked.hasPlaceholder(field))
    .map(({ 0: field, index }): Stretch => {
      // Most readers take a quote after a space for text, so that space is dropped.
      const bare = field.trimStart();
      const isQuoted = bare.startsWith('"') && bare.endsWith('"');
      const inner = marked.toParts(isQuoted ? bare.slice(1, -1).replaceAll('""', '"') : field);
      const render = isQuoted
        ? (values: Values) => quote(join(inner, values))
        : compileUnquoted(inner, isSure);
      return { start: index, end: index + field.length, render };
    });
  return marked.compile(stretches, (rest) => (values) => join(rest, values));
}

function compileUnquoted(parts: Part[], isSeparatorSure: boolean): Render<string> {
  const placeholders = parts.filter(isPlaceholder);
  return (values) => {
    const text = join(parts, values);
    const special = placeholders.find(({ name }) => NEEDS_QUOTES.test(toText(values.get(name) ?? '')));
    if (special && !isSeparatorSure)
      values.refuse(
        special.name,
        "needs quotes, but the CSV body's separator is unclear. Put its field in quotes in the template",
      );
    return special ? quote(text) : text;
  };
}

function quote(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** The one that the first line has most often, outside quotes. A later line may hold a list in one field. */
function findSeparator(text: string): { separator: string; isSure: boolean } {
  const lines = text.replace(/"[^"]*"/g, '').split('\n');
  const line = lines.find((each) => SEPARATORS.some((separator) => each.includes(separator))) ?? ',';
  const counts = SEPARATORS.map((separator) => line.split(separator).length);
  const most = Math.max(...counts);
  return {
    separator: SEPARATORS[counts.indexOf(most)] as string,
    isSure: counts.indexOf(most) === counts.lastIndexOf(most),
  };
}
