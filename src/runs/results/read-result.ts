import { applyFilter, FilterTimeoutError } from '../../catalog/tools/response-filter.js';
import { messageOf } from '../../common/errors.js';
import type { Json, JsonText } from '../../common/json.js';
import { isBinary, mediaTypeOf, valueOf } from '../../platform/egress/decode-reply.js';
import type { Masker } from '../../platform/secrets/masker.js';
import { hideInFiltered } from '../../run-store/hide-in-log.js';
import type { RawResult } from '../../tool-kinds/executor.js';

export type Output = Json | JsonText;

export interface Result {
  output: Output;
  /** The output is `{contentType, base64}`. */
  isBinary: boolean;
  masked: boolean;
  /** What the log keeps in its place, where a filter has taken a secret out from under its name. */
  logged?: Output;
}

export interface Filter {
  expression: string;
  maxMs: number;
}

export const NO_RESULT: Result = { output: null, isBinary: false, masked: false };

/** Turns a raw result into a run's output, on whichever thread. Throws where only the filter's time ran out. */
export function readResult(raw: RawResult, masker: Masker, filter?: Filter): Result {
  const { hits } = masker;
  const finish = (output: Output, binary = false): Result => ({
    output,
    isBinary: binary,
    masked: masker.hits > hits,
  });
  if ('body' in raw && raw.body.body.length === 0) return NO_RESULT;
  const { truncated } = 'body' in raw ? raw.body : raw;
  if (filter && truncated) return withhold('cannot be applied to a result that was cut at 10 MiB');
  if ('body' in raw && isBinary(raw.body)) {
    if (filter) return withhold(NOT_JSON);
    const contentType = masker.text(mediaTypeOf(raw.body)) || 'application/octet-stream';
    return finish({ contentType, base64: masker.bytes(raw.body.body).toString('base64') }, true);
  }

  const value = 'body' in raw ? valueOf(raw.body, { parsed: filter !== undefined }) : raw.value;
  if (!filter || value === null)
    return finish(masker.json(truncated && typeof value === 'string' ? masker.trimCutEnd(value) : value));
  if (typeof value === 'string') return withhold(NOT_JSON);
  try {
    const filtered = masker.json(applyFilter(filter.expression, value as Json, filter.maxMs));
    return { ...finish(filtered), logged: hideInFiltered(value as Json, filtered) };
  } catch (error) {
    if (error instanceof FilterTimeoutError) throw error;
    return withhold(`failed: ${masker.text(messageOf(error))}`);
  }
}

const NOT_JSON = 'applies to JSON, and the result is not JSON';

// The call has done its work, so a filter that fails leaves it a success. Otherwise a model would repeat it.
export function withhold(reason: string): Result {
  const withheld = `The call succeeded, but its result is withheld: responseFilter ${reason}`;
  return { ...NO_RESULT, output: { withheld } };
}
