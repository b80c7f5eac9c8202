import { randomBytes } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';

const NOTHING = Buffer.alloc(0);

/** The worker prints this after each request, because its reply can overtake what it printed. */
export function newEndMark(): string {
  return `\0${randomBytes(12).toString('hex')}`;
}

/** Collects what a worker prints during one request, up to a limit. */
export class PrintedText {
  ended = false;
  /** Dropped bytes count too. */
  bytes = 0;
  private text = '';
  private held: Buffer = NOTHING;
  private decoder?: StringDecoder;

  constructor(
    private readonly endMark: Buffer,
    private readonly maxBytes: number,
    private readonly onText?: (text: string) => void,
  ) {}

  add(chunk: Buffer): void {
    if (this.ended) return;
    const data = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    const mark = data.indexOf(this.endMark);
    this.ended = mark >= 0;
    // A mark can be split between chunks, so hold back what may be its start.
    const start = this.ended ? mark : data.indexOf(0, Math.max(0, data.length - this.endMark.length));
    this.keep(start < 0 ? data : data.subarray(0, start));
    this.held = start < 0 || this.ended ? NOTHING : data.subarray(start);
  }

  finish(): string {
    this.keep(this.held);
    return this.bytes > this.maxBytes ? `${this.text}\n[The rest was cut]` : this.text;
  }

  private keep(data: Buffer): void {
    const room = this.maxBytes - this.bytes;
    this.bytes += data.length;
    if (room <= 0 || data.length === 0) return;
    // The decoder keeps back half a character, so a cut never splits one.
    const text = (this.decoder ??= new StringDecoder()).write(data.subarray(0, room));
    this.text += text;
    this.onText?.(text);
  }
}
