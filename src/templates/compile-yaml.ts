import { createRequire } from 'node:module';
import type { Scalar } from 'yaml';
import { type Json, stringifyJson, toText } from '../common/json.js';
import { isPlaceholder, join, type Part, type Placeholder, type Render } from './parts.js';
import type { Scope } from './scope.js';

/** Writes a value for one place, or returns nothing if the place cannot hold it. */
type Writer = (value: Json) => string | undefined;

// While the template is parsed, this one letter stands for each placeholder.
const STAND_IN = 'x';
// YAML takes these for line breaks, or does not allow them, though JSON leaves them as they are.
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
const NOT_IN_BLOCK = /[^\t\n\x20-\x7e\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const PLAIN_WORDS = /^(?:[\p{L}\p{N}_./+=-]+(?: [\p{L}\p{N}_./+=-]+)*)?$/u;

// Loaded when first needed, since most services never send YAML.
const library = (): typeof import('yaml') => createRequire(import.meta.url)('yaml') as typeof import('yaml');

/** Keeps each value inside its scalar. */
export function compileYaml(parts: Part[], scope: Scope): Render<string> {
  const writers = findWriters(parts, scope);
  return (values) =>
    join(parts, values, (value, name, part) => {
      const text = (writers.get(part) ?? inPlainText)(value);
      if (text === undefined)
        values.refuse(name, 'holds punctuation or a line break that its place in the YAML body cannot carry');
      return text ?? '';
    });
}

function findWriters(parts: Part[], scope: Scope): Map<Placeholder, Writer> {
  const byOffset = new Map<number, Placeholder>();
  let source = '';
  for (const part of parts) {
    if (isPlaceholder(part)) byOffset.set(source.length, part);
    source += isPlaceholder(part) ? STAND_IN : part;
  }
  const writers = new Map<Placeholder, Writer>();
  const note = (_: unknown, scalar: Scalar): void => {
    const [start = 0, end = 0] = scalar.range ?? [];
    let writer: Writer | undefined;
    for (let at = start; at < end; at++) {
      const part = byOffset.get(at);
      if (!part) continue;
      const isVariable = scope.argumentsIn([part]).length === 0;
      writers.set(part, (writer ??= writerFor(scalar.type, source.slice(start, end), isVariable)));
    }
  };
  const { parseAllDocuments, visit } = library();
  for (const document of parseAllDocuments(source, { uniqueKeys: false, prettyErrors: false }))
    if (document.errors.length === 0) visit(document, { Scalar: note });
  return writers;
}

function writerFor(style: Scalar['type'], source: string, isVariable: boolean): Writer {
  if (style === 'QUOTE_DOUBLE') return (value) => asJson(toText(value)).slice(1, -1);
  if (style === 'QUOTE_SINGLE') return inSingleQuotes;
  if (style === 'BLOCK_LITERAL' || style === 'BLOCK_FOLDED')
    return inBlock(/\n( *)\S/.exec(source)?.[1] ?? '');
  if (source !== STAND_IN) return inPlainText;
  // A variable has no type, so one such as 8080 is left for YAML to read.
  return isVariable ? (value) => (value && inPlainText(value)) || asJson(value) : asJson;
}

function asJson(value: Json): string {
  return stringifyJson(value).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function inPlainText(value: Json): string | undefined {
  const text = toText(value);
  // A leading dash could begin an item or a document.
  return PLAIN_WORDS.test(text) && !/^(?:-(?!\d)|\.\.\.)/.test(text) ? text : undefined;
}

function inSingleQuotes(value: Json): string | undefined {
  const text = toText(value);
  return NOT_IN_BLOCK.test(text) || text.includes('\n') ? undefined : text.replaceAll("'", "''");
}

function inBlock(indent: string): Writer {
  return (value) => {
    const text = toText(value).replaceAll('\r\n', '\n');
    // Leading space would change the indentation that YAML takes for the block's.
    return NOT_IN_BLOCK.test(text) || /^\s/.test(text) ? undefined : text.replaceAll('\n', `\n${indent}`);
  };
}
