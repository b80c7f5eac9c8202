import type { ReplyAllowance } from '../../platform/egress/reply-budget.js';
import { setTimeout as sleep } from 'node:timers/promises';
import { Abort } from '../../common/abort.js';
import { BadReplyError } from '../../platform/egress/content-codings.js';
import { EgressBlockedError } from '../../platform/egress/dial.js';
import type { Reply } from '../../platform/egress/exchange.js';
import type { Method } from '../../templates/definition.js';
import type { Trace } from '../../runs/job.js';

export interface RetryPolicy {
  method: Method;
  retries: number;
  /** On the monotonic clock. A wait that would pass it is not begun. */
  deadline: number;
}

const FIRST_DELAY_MS = 200;

/** Sends until there is a reply worth keeping. A POST or PATCH goes again only if it cannot have taken effect. */
export async function withRetries(
  { method, retries, deadline }: RetryPolicy,
  trace: Trace,
  { signal, allowance }: { signal: Abort; allowance: ReplyAllowance },
  send: () => Promise<Reply>,
): Promise<Reply> {
  const isRepeatable = method !== 'POST' && method !== 'PATCH';
  for (let retry = 0; ; retry++) {
    const before = trace.delivery;
    const result = await send().catch((error: unknown) => ({ error }));
    const isWorthRetrying =
      'error' in result
        ? isConnectionFailure(result.error) && (isRepeatable || trace.delivery === 'NOT_SENT')
        : (result.status === 429 && (isRepeatable || !result.finalUrl)) ||
          (isRepeatable && [502, 503, 504].includes(result.status));

    const delayMs = isWorthRetrying && retry < retries && !signal.aborted ? delayOf(result, retry) : Infinity;
    if (performance.now() + delayMs >= deadline) {
      if ('error' in result) throw result.error;
      return result;
    }
    // A 429 turned the request away, so it leaves nothing in doubt.
    if ('status' in result && result.status === 429) trace.delivery = before;
    // This reply is thrown away, so its memory is not held through the wait.
    if ('body' in result) result.body = Buffer.alloc(0);
    allowance.release();
    await sleep(delayMs, undefined, { signal: signal.native });
  }
}

function isConnectionFailure(error: unknown): boolean {
  return !(error instanceof EgressBlockedError || error instanceof BadReplyError);
}

function delayOf(result: Reply | { error: unknown }, retry: number): number {
  const retryAfter = ('headers' in result && result.headers['retry-after']?.trim()) || '';
  const askedMs = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Math.max(askedMs || 0, FIRST_DELAY_MS * 2 ** retry * (0.5 + Math.random() / 2));
}
