import { createRequire } from 'node:module';
import type { CST, Document, DocumentOptions, LineCounter, ParseOptions, SchemaOptions } from 'yaml';

// The library recurses. If V8 then compiles a pattern at the very end of its stack, it ends the whole process.
const MAX_DEPTH = 256;

/** Loaded when first needed, since most services never send YAML. */
export const yamlLibrary = (): typeof import('yaml') =>
  createRequire(import.meta.url)('yaml') as typeof import('yaml');

export class YamlError extends Error {
  constructor(
    message: string,
    readonly place: { line: number; column: number },
  ) {
    super(message);
  }
}

/** Gives at least one document, each with its own `errors`. Throws a `YamlError` if the text is nested too deeply. */
export function parseYamlDocuments(
  text: string,
  options: ParseOptions & DocumentOptions & SchemaOptions,
  lines: LineCounter = new (yamlLibrary().LineCounter)(),
): Document.Parsed[] {
  const { Composer, Lexer, Parser } = yamlLibrary();
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length <= MAX_DEPTH) continue;
    const { line, col } = lines.linePos(parser.offset);
    throw new YamlError(`The document is nested deeper than ${MAX_DEPTH} levels`, { line, column: col });
  }
  return [
    ...new Composer({ uniqueKeys: false, ...options }).compose(
      [...tokens, ...parser.end()],
      true,
      text.length,
    ),
  ];
}
