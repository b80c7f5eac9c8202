import { applyFilter, FilterTimeoutError } from '../../catalog/tools/response-filter.js';
import { messageOf } from '../../common/errors.js';
import { type Json, JsonText } from '../../common/json.js';
import { isBinary, mediaTypeOf, parseAnyType, valueOf } from '../../platform/egress/decode-reply.js';
import { Masker } from '../../platform/secrets/masker.js';
import { hideInFiltered } from '../../run-store/hide-in-log.js';
import type { ErrorRules, RawResult } from '../../tool-kinds/executor.js';
import { judgeReply, maskVerdict, type Verdict } from './judge-reply.js';

export type Output = Json | JsonText;

export interface Result extends Verdict {
  output: Output;
  /** The output is `{contentType, base64}`. */
  isBinary: boolean;
  masked: boolean;
  /** What the log keeps in its place, where a filter has taken a secret out from under its name. */
  logged?: Output;
}

/** What a tool asks of its results. */
export interface Reading extends ErrorRules {
  responseFilter?: string | null;
  /** The call is known to have failed, as by its status. */
  hasFailed: boolean;
}

export const NO_RESULT: Result = { output: null, isBinary: false, masked: false };

const NOT_JSON = 'applies to JSON, and the result is not JSON';

/** Turns a raw result into a run's output, on whichever thread. Throws where only an expression's time ran out. */
export function readResult(raw: RawResult, masker: Masker, reading: Reading, maxMs: number): Result {
  if ('body' in raw && raw.body.body.length === 0) return NO_RESULT;
  let parsed: Json | undefined;
  const parse = (): Json => (parsed ??= 'body' in raw ? parseAnyType(raw.body) : raw.value);
  const verdict = isJudged(raw, reading)
    ? maskVerdict(judgeReply(parse(), reading, maxMs), masker)
    : undefined;
  const hasFailed = reading.hasFailed || verdict?.problem !== undefined;
  const filter = hasFailed ? reading.errorFilter : reading.responseFilter;
  if (!filter) return verdict ? { ...readWhole(raw, masker), ...verdict } : readWhole(raw, masker);

  const { truncated } = 'body' in raw ? raw.body : raw;
  const read = (): Result | string => {
    if (truncated) return 'cannot be applied to a result that was cut at 10 MiB';
    return typeof parse() === 'string' ? NOT_JSON : readFiltered(parse(), filter, masker, maxMs);
  };
  const result = read();
  // An error of another shape than the filter expects would otherwise be left with no cause.
  if (hasFailed && typeof result !== 'string' && result.output === null)
    return { ...readWhole(raw, masker), ...verdict };
  return { ...(typeof result === 'string' ? withhold(result, hasFailed) : result), ...verdict };
}

function isJudged(raw: RawResult, { hasFailed, errorWhen, isGraphql }: Reading): boolean {
  if (hasFailed || !('body' in raw) || raw.body.truncated) return false;
  return errorWhen !== undefined || (isGraphql === true && raw.body.body.includes('errors'));
}

function readWhole(raw: RawResult, masker: Masker): Result {
  const { hits } = masker;
  if ('body' in raw && isBinary(raw.body)) {
    const contentType = masker.text(mediaTypeOf(raw.body)) || 'application/octet-stream';
    const output = { contentType, base64: masker.bytes(raw.body.body).toString('base64') };
    return { output, isBinary: true, masked: masker.hits > hits };
  }
  const { truncated } = 'body' in raw ? raw.body : raw;
  const value = 'body' in raw ? valueOf(raw.body) : raw.value;
  const output = masker.json(truncated && typeof value === 'string' ? masker.trimCutEnd(value) : value);
  return { output, isBinary: false, masked: masker.hits > hits };
}

/** Returns the reason where the filter does not fit. */
function readFiltered(value: Json, filter: string, masker: Masker, maxMs: number): Result | string {
  if (value === null) return NO_RESULT;
  const { hits } = masker;
  try {
    const output = masker.json(applyFilter(filter, value, maxMs));
    return { output, isBinary: false, masked: masker.hits > hits, logged: hideInFiltered(value, output) };
  } catch (error) {
    if (error instanceof FilterTimeoutError) throw error;
    return `failed: ${masker.text(messageOf(error))}`;
  }
}

// The call has done its work, so a filter that fails leaves it a success. Otherwise a model would repeat it.
export function withhold(reason: string, hasFailed: boolean): Result {
  const withheld = hasFailed
    ? `The error's body is withheld: errorFilter ${reason}`
    : `The call succeeded, but its result is withheld: responseFilter ${reason}`;
  return { ...NO_RESULT, output: { withheld } };
}
