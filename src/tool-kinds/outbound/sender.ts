import { setTimeout as sleep } from 'node:timers/promises';
import type { Callable } from '../../catalog/tools/callable.js';
import { BadReplyError } from '../../platform/egress/content-codings.js';
import { EgressBlockedError } from '../../platform/egress/dial.js';
import { Egress, type Signing } from '../../platform/egress/egress.js';
import type { Delivery, ExchangeOptions, OutboundRequest, Reply } from '../../platform/egress/exchange.js';
import { type Trace, tracing } from '../../platform/observe/tracing.js';
import type { Origin, RunRequest } from '../../run-store/run-request.js';
import type { Call, Limits } from '../executor.js';
import { isNoTurn, RateTurns } from '../rate-turns.js';
import { toEgressFailure } from '../run-failure.js';
import { noteSent } from './note-sent.js';
import { traceAttempt } from './trace-attempt.js';

const FIRST_DELAY_MS = 200;
// Time enough to connect and send. It matters only to a request whose reply takes longer.
const ARRIVES_WITHIN_MS = 1000;

/** As much of a call as sending needs. Work that is no run, such as reading a server's list of tools, gives it too. */
export interface Behalf extends Pick<Call, 'ctx' | 'masker'> {
  request: Pick<RunRequest, 'credentials'> & {
    tool: Pick<Callable, 'retries' | 'timeoutMs' | 'once'>;
    origin: Pick<Origin, 'user' | 'isSample'>;
  };
}

export type SendLimits = Pick<Limits, 'signal' | 'ageMs'> & Pick<ExchangeOptions, 'allowance' | 'maxBytes'>;

/** Sends one run's requests, with its retries, and knows how far they got. */
export class Sender {
  /** The exchange keeps it up to date. */
  delivery: Delivery = 'NOT_SENT';
  attempts = 0;
  /** Whether every attempt so far was turned away, or never left. */
  wasDeclined = true;
  /** The status of a reply whose body could not be read. */
  httpStatus?: number;
  /** Set where the next request only goes on with a call that has had its turn under the rate limits. */
  hasTurn = false;
  /** Throws if the call may no longer be made. It is asked after each wait for a turn, and before each later request. */
  recheck?: () => Promise<void>;
  /** The span that its requests are in. */
  trace?: Trace;

  constructor(
    private readonly egress: Egress,
    private readonly call: Behalf,
    readonly limits: SendLimits,
    private readonly turns?: RateTurns,
  ) {
    this.trace = call.ctx.trace;
  }

  /** Sends until there is a reply worth keeping. Throws a `RunFailure` if there is none. */
  async send(request: OutboundRequest, signing?: Signing): Promise<Reply> {
    const { signal, allowance } = this.limits;
    let endTurn = this.turns && !this.hasTurn ? await this.turns.take(ARRIVES_WITHIN_MS) : undefined;
    this.hasTurn = false;
    for (let retry = 0; ; retry++) {
      const before = this.delivery;
      let result: Reply | { error: unknown };
      try {
        if (this.turns || this.attempts > 0) await this.recheck?.();
        result = await this.sendOnce(request, signing);
      } finally {
        endTurn?.();
      }
      this.wasDeclined &&= 'error' in result ? this.delivery === 'NOT_SENT' : isDeclined(result);
      const mayRetry =
        retry < this.call.request.tool.retries && !signal.aborted && this.isWorthRetrying(request, result);
      const delayMs = mayRetry ? delayOf(result, retry) : Infinity;
      // A wait that would outlast the run's time is not begun.
      if (this.limits.ageMs + delayMs >= this.call.request.tool.timeoutMs) return this.settleFor(result);

      const after = this.delivery;
      // A 429 turned the request away, so it leaves nothing in doubt, unless it came after a redirect.
      if ('status' in result && result.status === 429 && !result.finalUrl) this.delivery = before;
      // This reply is thrown away, so its memory is not held through the wait. Under a rate limit it is kept,
      // in case the retry gets no turn.
      if (!this.turns) {
        if ('body' in result) result.body = Buffer.alloc(0);
        allowance?.release();
      }
      await sleep(delayMs, undefined, { signal: signal.native });
      try {
        endTurn = this.turns && (await this.turns.take(ARRIVES_WITHIN_MS));
      } catch (error) {
        if (!isNoTurn(error)) throw error;
        this.delivery = after;
        return this.settleFor(result);
      }
    }
  }

  private settleFor(result: Reply | { error: unknown }): Reply {
    return 'error' in result ? this.fail(result.error) : result;
  }

  private sendOnce(request: OutboundRequest, signing?: Signing): Promise<Reply | { error: unknown }> {
    const { signal, allowance, maxBytes } = this.limits;
    this.attempts++;
    noteSent(this.call.masker, request);
    const send = (sent: OutboundRequest): Promise<Reply> =>
      this.egress.send(this.call.ctx.account.allowList, sent, {
        signal,
        allowance,
        maxBytes,
        progress: this,
        ...signing,
      });
    const { tracer } = tracing;
    const sending =
      tracer && this.trace
        ? traceAttempt(
            tracer,
            this.trace,
            request,
            { attempt: this.attempts, masker: this.call.masker },
            send,
          )
        : send(request);
    return sending.catch((error: unknown) => ({ error }));
  }

  /** A POST, a PATCH or a request with a business key goes again only if it cannot have taken effect. */
  private isWorthRetrying({ method }: OutboundRequest, result: Reply | { error: unknown }): boolean {
    const isRepeatable = method !== 'POST' && method !== 'PATCH' && !this.call.request.tool.once;
    if ('error' in result)
      return isConnectionFailure(result.error) && (isRepeatable || this.delivery === 'NOT_SENT');
    if (result.status === 429) return isRepeatable || !result.finalUrl;
    return isRepeatable && [502, 503, 504].includes(result.status);
  }

  private fail(error: unknown): never {
    if (error instanceof BadReplyError) this.httpStatus = error.status;
    throw toEgressFailure(error);
  }
}

/** A 408 or a 409 may answer a request that took effect, and so may any status after a redirect. */
function isDeclined({ status, finalUrl }: Reply): boolean {
  return status >= 400 && status < 500 && status !== 408 && status !== 409 && !finalUrl;
}

function isConnectionFailure(error: unknown): boolean {
  return !(error instanceof EgressBlockedError || error instanceof BadReplyError);
}

function delayOf(result: Reply | { error: unknown }, retry: number): number {
  const retryAfter = ('headers' in result && result.headers['retry-after']?.trim()) || '';
  const askedMs = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Math.max(askedMs || 0, FIRST_DELAY_MS * 2 ** retry * (0.5 + Math.random() / 2));
}
