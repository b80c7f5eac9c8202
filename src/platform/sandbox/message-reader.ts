import { isJsonObject, tryParseJson, type JsonObject } from '../../common/json.js';

const NEWLINE = 0x0a;

/** Splits a worker's channel into messages. A tenant can write anything there, so nothing is assumed. */
export class MessageReader {
  private parts: Buffer[] = [];
  private bytes = 0;

  constructor(private readonly maxBytes: number) {}

  /** Yields `undefined` for a line that is too long or is not a JSON object. */
  *read(chunk: Buffer): Generator<JsonObject | undefined, void, void> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      this.bytes += end - start;
      if (this.bytes > this.maxBytes) return yield undefined;
      this.parts.push(chunk.subarray(start, end));
      if (newline >= 0) yield this.takeMessage();
      start = end + 1;
    }
  }

  private takeMessage(): JsonObject | undefined {
    const message = tryParseJson(Buffer.concat(this.parts).toString());
    this.parts = [];
    this.bytes = 0;
    return isJsonObject(message) ? message : undefined;
  }
}
