/** A place in the text, or a JSON pointer into the document. */
export type Location = { line: number; column: number } | { pointer: string };

/** The document or an option is wrong, and nothing is imported. A fault in an option has no location. */
export class DocumentError extends Error {
  override readonly name = 'DocumentError';

  constructor(
    reason: string,
    readonly location?: Location,
  ) {
    super(location ? `${reason} (at ${describe(location)})` : reason);
  }
}

/** One operation cannot become a tool. The message is the reason that the user reads. */
export class Unsupported extends Error {}

function describe(location: Location): string {
  return 'pointer' in location ? `#${location.pointer}` : `line ${location.line}, column ${location.column}`;
}
