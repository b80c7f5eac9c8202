import { toText } from '../../common/json.js';
import type { CallResult } from '../../platform/sandbox/types.js';
import type { Outcome } from '../executor.js';
import { RunFailure } from '../run-failure.js';

export function toOutcome(result: CallResult): Outcome {
  const { stdout } = result;
  if (!result.ok) {
    const { code, message, traceback } = result.error;
    const error = new RunFailure(code === 'aborted' ? 'cancelled' : code, message, { traceback });
    if (!result.started || code === 'invalid_arguments')
      return { delivery: 'NOT_SENT', error, attempts: 1, stdout };
    // A worker that was killed gives no traceback, and its function may have done part of its work.
    const wasCutShort = traceback === undefined || code === 'resource_limit';
    return { delivery: wasCutShort ? 'UNKNOWN' : 'ANSWERED', error, attempts: 1, stdout };
  }
  const { output, truncated, bytesSizes, events, stack } = result;
  const isBytes = Buffer.isBuffer(output);
  return {
    delivery: 'ANSWERED',
    result: isBytes
      ? { body: { headers: { 'content-type': 'application/json' }, body: output, truncated } }
      : { value: output, truncated },
    attempts: 1,
    contentLength: isBytes ? output.length : Buffer.byteLength(toText(output)),
    truncated,
    stdout,
    bytesSizes,
    events,
    stack,
  };
}
