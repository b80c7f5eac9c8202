import { Abort } from '../common/abort.js';
import { cutText, toStorable } from '../common/text.js';
import type { Context } from '../platform/auth/context.js';
import { hideNamed } from '../platform/secrets/named-secrets.js';
import { isSecretPlace } from '../templates/secret-names.js';
import { MASK } from '../templates/secret-places.js';
import { type RunDetail, writeDetail } from '../run-store/run-detail.js';
import { type Claim, type RunError, startRun } from '../run-store/run.js';
import type { RunRow } from '../run-store/write-runs.sql.js';
import { type Job, type Run, Trace } from './job.js';
import type { Result } from './results/read-result.js';
import type { RunFailure } from '../tool-kinds/run-failure.js';

export interface Outcome {
  result: Result;
  failure?: RunFailure;
}

/** One run from its start to its outcome, and the masked forms in which it leaves the engine. */
export class ActiveRun {
  readonly id: string;
  readonly accountId: number;
  readonly trace = new Trace();
  readonly signal = new Abort();
  /** Settles once the log has the run as started. Absent where it goes to the log only when it ends. */
  logged?: Promise<unknown>;
  /** The claim that it holds. */
  claim?: Claim;
  private readonly startedAt: string;
  private readonly clock = performance.now();
  private asked?: Pick<RunDetail, 'input' | 'request'>;

  constructor(
    private readonly ctx: Context,
    private readonly job: Job,
  ) {
    ({ id: this.id, startedAt: this.startedAt } = startRun());
    this.accountId = ctx.account.id;
  }

  get ageMs(): number {
    return performance.now() - this.clock;
  }

  stop(failure: RunFailure): void {
    this.signal.abort(failure);
  }

  toStartRow(): RunRow {
    return this.toRow('RUNNING', null, this.describeCall());
  }

  end({ result, failure }: Outcome): { run: Run; row: RunRow } {
    const { trace } = this;
    const { masker, httpStatus, truncated, attempts } = trace;
    const { output, isBinary } = result;
    const error = failure && this.describeError(failure);
    const [events, stack] = [trace.events, trace.stack].map((list) => list && masker.json(list));
    const masked = result.masked || masker.hits > 0;

    const { input, request } = this.describeCall();
    const responseHeaders = trace.responseHeaders && this.maskHeaders(trace.responseHeaders);
    const stdout = trace.stdout ? masker.text(trace.stdout) : undefined;
    const finalUrl = trace.finalUrl && hideNamed(masker.text(trace.finalUrl));
    const status = statusOf(error);
    const durationMs = Math.round(this.ageMs * 10) / 10;

    const detail = {
      input,
      request,
      output: result.logged ?? output,
      error,
      stdout,
      httpStatus,
      finalUrl,
      responseHeaders,
      attempts,
      truncated,
      masked: masked || result.logged !== undefined,
    };
    const row = this.toRow(status, durationMs, detail);
    const issues = failure?.extra.issues?.map((issue) => ({ ...issue, message: masker.text(issue.message) }));
    const run: Run = {
      id: this.id,
      toolId: row.toolId,
      toolName: row.toolName,
      trigger: row.trigger,
      startedAt: this.startedAt,
      contentLength: trace.contentLength,
      isBinary,
      finalUrl,
      status,
      durationMs,
      httpStatus,
      responseHeaders,
      request,
      output,
      error,
      issues,
      truncated,
      masked,
      events,
      stack,
    };
    return { run, row };
  }

  private describeCall(): Pick<RunDetail, 'input' | 'request'> {
    if (this.asked) return this.asked;
    const { masker, input = null, request = null } = this.trace;
    // `masked` speaks of the result alone.
    const { hits } = masker;
    this.asked = { input: masker.json(input), request: masker.json(request) };
    masker.hits = hits;
    return this.asked;
  }

  private describeError({ code, message, extra: { traceback } }: RunFailure): RunError {
    const { masker, delivery } = this.trace;
    return {
      code,
      message: masker.text(message).toWellFormed(),
      delivery,
      traceback: traceback && masker.text(traceback),
    };
  }

  private maskHeaders(headers: Record<string, string>): Record<string, string> {
    const masked = { ...headers };
    for (const name in masked) {
      masked[name] =
        name === 'set-cookie' || isSecretPlace(name) ? MASK : this.trace.masker.text(masked[name] ?? '');
    }
    return masked;
  }

  private toRow(status: RunRow['status'], durationMs: number | null, detail: RunDetail): RunRow {
    const { subject, origin } = this.job;
    return {
      accountId: this.accountId,
      id: this.id,
      startedAt: this.startedAt,
      toolId: subject.id ?? null,
      // A model chooses the name of a tool that does not exist, and the id of its call.
      toolName: subject.id ? subject.name : toStorable(cutText(subject.name, 256)),
      toolCallId: origin.toolCallId ? toStorable(cutText(origin.toolCallId, 256)) : null,
      toolRevision: subject.revision ?? null,
      agentId: origin.agent?.id ?? null,
      agentName: origin.agent?.name ?? null,
      sessionId: origin.sessionId ?? null,
      connectionId: origin.connectionId ?? null,
      trigger: origin.trigger,
      apiKeyId: this.ctx.key.id,
      timeoutMs: subject.timeoutMs,
      cancelKey: status === 'RUNNING' ? origin.cancelKey : undefined,
      status,
      errorCode: detail.error?.code ?? null,
      durationMs,
      detail: writeDetail(detail),
    };
  }
}

function statusOf(error?: RunError): Run['status'] {
  if (!error) return 'SUCCESS';
  return error.code === 'cancelled' || error.code === 'interrupted' ? 'CANCELLED' : 'ERROR';
}
