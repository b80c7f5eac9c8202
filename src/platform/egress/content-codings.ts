import { pipeline, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { messageOf } from '../../common/errors.js';

type Chunks = AsyncIterable<Buffer>;
type CreateDecoder = (firstByte: number) => Transform;

const MAX_CODINGS = 5;
// Some servers put a charset or a mail encoding in the header. None of those changes the bytes.
const NO_CODING = /^(?:identity|none|chunked|binary|[78]bit|utf-?8|(?:us-)?ascii|iso-8859-1)?$/;

const DECODERS = new Map<string, CreateDecoder | undefined>([
  ['gzip', () => zlib.createGunzip()],
  ['x-gzip', () => zlib.createGunzip()],
  ['br', () => zlib.createBrotliDecompress()],
  // Some servers send `deflate` without its zlib header.
  ['deflate', (firstByte) => ((firstByte & 0x0f) === 8 ? zlib.createInflate() : zlib.createInflateRaw())],
  ['zstd', zstdDecoder()],
]);

// Node has zstd from 22.15 on.
function zstdDecoder(): CreateDecoder | undefined {
  const { createZstdDecompress: create } = zlib as { createZstdDecompress?: () => Transform };
  return create && (() => create());
}

/** The server answered, but its answer cannot be used. Sending the request again would not help. */
export class BadReplyError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** The codings of a body, in the order in which they were applied. */
export function codingsOf(headers: Record<string, string>): string[] {
  const { 'content-encoding': content = '', 'transfer-encoding': transfer = '' } = headers;
  if (content === '' && (transfer === '' || transfer === 'chunked')) return [];
  return `${content},${transfer}`
    .split(',')
    .map((coding) => coding.trim().toLowerCase())
    .filter((coding) => !NO_CODING.test(coding));
}

export function decode(chunks: Chunks, codings: string[], status: number): Chunks {
  const refuse = (problem: string): BadReplyError =>
    new BadReplyError(`The body of the HTTP ${status} reply ${problem}`, status);
  if (codings.length > MAX_CODINGS) throw refuse(`has more than ${MAX_CODINGS} content codings`);
  return codings.reduceRight((encoded, coding) => {
    const create = DECODERS.get(coding);
    if (!create)
      throw refuse(`has Content-Encoding "${coding.slice(0, 64)}", which this service cannot read`);
    return decodeOne(encoded, create, `The ${coding} body of the HTTP ${status} reply is damaged`);
  }, chunks);
}

async function* decodeOne(encoded: Chunks, create: CreateDecoder, failure: string): Chunks {
  const rest = encoded[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  const decoder = create(first.value[0] ?? 0);
  decoder.write(first.value);
  try {
    // The pipeline destroys the decoder with any error, which reading from it then throws.
    yield* pipeline({ [Symbol.asyncIterator]: () => rest }, decoder, () => undefined);
  } catch (error) {
    throw new Error(`${failure}: ${messageOf(error)}`, { cause: error });
  }
}
