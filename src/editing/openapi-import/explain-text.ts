import { DocumentError } from './errors.js';

// What copying from a web page or a chat does to a document. The parser would only name the symptom.
const CAUSES: [pattern: RegExp, cause: string][] = [
  [/^(?:```|~~~)/m, 'The document is inside a Markdown code fence. Remove the fence, and any text around it'],
  [
    /^ {0,200}[\u00a0\u2002-\u200a\u202f\u3000]/m,
    'A line is indented with a no-break or other unusual space. Replace those with ordinary spaces',
  ],
  [
    /^[ \t]{0,200}<(?:!doctype html|html)/im,
    'This is a web page, and not the document. Use the address of its raw JSON or YAML',
  ],
  [/^[ \t]{0,200}[“”]/m, 'It has curly quotes where JSON needs straight ones'],
];
const JSON_COMMENT = /(?<=^|[\s,{[])\/[/*]/m;

/** A likelier reason than the parser's why some text is no document. */
export function explainText(text: string): DocumentError | undefined {
  const causes: typeof CAUSES = /^\s*(?:\{|\/[/*])/.test(text)
    ? [[JSON_COMMENT, 'JSON cannot have comments. Remove them'], ...CAUSES]
    : CAUSES;
  // Strings may hold any of these, so they are blanked first.
  const bare = text.replace(/"(?:[^"\\\n]|\\.){0,100000}"?/g, (quoted) => '"'.padEnd(quoted.length, '"'));
  for (const [pattern, cause] of causes) {
    const at = bare.search(pattern);
    if (at < 0) continue;
    const lines = text.slice(0, at).split('\n');
    return new DocumentError(cause, { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 });
  }
  return undefined;
}
