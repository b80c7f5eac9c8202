const NEWLINE = 0x0a;

/** Splits a worker's channel into lines. A tenant can write anything there, so nothing is assumed. */
export class LineReader {
  private parts: Buffer[] = [];
  private bytes = 0;

  constructor(private readonly maxBytes: number) {}

  /** Yields `undefined` for a line that is too long. */
  *read(chunk: Buffer): Generator<Buffer | undefined, void, void> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      this.bytes += end - start;
      if (this.bytes > this.maxBytes) return yield undefined;
      this.parts.push(chunk.subarray(start, end));
      if (newline >= 0) yield this.takeLine();
      start = end + 1;
    }
  }

  private takeLine(): Buffer {
    const line = Buffer.concat(this.parts);
    this.parts = [];
    this.bytes = 0;
    return line;
  }
}
