import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Limiter, QueueFullError } from '../common/limiter.js';
import type { Context } from '../platform/auth/context.js';
import { isOutage } from '../platform/database/database.js';
import { ReplyAllowance, ReplyBudget } from '../platform/egress/reply-budget.js';
import { DomainError } from '../platform/errors/errors.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { Metrics } from '../platform/observe/metrics.js';
import { TooManySecretsError } from '../platform/secrets/masker.js';
import { LogsService } from '../run-store/logs.service.js';
import { type Alongside, RunWriter } from '../run-store/run-writer.js';
import type { Claim } from '../run-store/run.js';
import type { RunRow } from '../run-store/write-runs.sql.js';
import { ActiveRun } from './active-run.js';
import type { Action, Job, Run } from './job.js';
import { NO_RESULT, type RawResult } from './results/read-result.js';
import { ResultReader } from './results/result-reader.js';
import { RunFailure } from '../tool-kinds/run-failure.js';

const CALLS_IN_FLIGHT = 2048;
const CALLS_WAITING = 2048;
const WATCH_INTERVAL_MS = 100;
const RENEW_INTERVAL_MS = 20_000;
const MAX_CREDITED_WAIT_MS = 300_000;

export const HUNG_UP = 'The caller hung up';
const NOT_LOGGED = 'The call could not be logged, so nothing was sent. Try again';

/** Turns runs of which none could be logged, so that none was sent, into a 503. */
export function requireLogged(runs: Run[]): void {
  const isUnlogged = ({ error }: Run): boolean =>
    error?.code === 'interrupted' && error.delivery === 'NOT_SENT';
  if (runs.length > 0 && runs.every(isUnlogged))
    throw new DomainError('unavailable', NOT_LOGGED, { reason: 'not_sent' });
}

/** Gives every kind of job its place in the queue, its time limit, cancellation, masking and its row in the log. */
@Injectable()
export class Runner {
  private readonly limiter = new Limiter<number>(CALLS_IN_FLIGHT, CALLS_WAITING);
  // Not a Set, whose discarded tables keep short-lived entries from being collected young.
  private readonly performing: ActiveRun[] = [];
  private unfinished = 0;

  constructor(
    private readonly writer: RunWriter,
    private readonly logs: LogsService,
    private readonly metrics: Metrics,
    private readonly budget: ReplyBudget,
    private readonly results: ResultReader,
    chores: Chores,
  ) {
    chores.every(WATCH_INTERVAL_MS, 'watch runs', () => this.watch());
    // A run that waits for room outlasts its time limit, and must not be taken for one whose process died.
    chores.every(RENEW_INTERVAL_MS, 'renew runs', () =>
      this.writer.renew(this.performing.filter(({ ageMs }) => ageMs > RENEW_INTERVAL_MS)),
    );
    metrics.gauge('toolyard_runs_in_flight', 'Runs that have started and not ended.', () => this.unfinished);
  }

  /** Gives the run whatever became of the call. */
  async run(ctx: Context, job: Job): Promise<Run> {
    const active = new ActiveRun(ctx, job);
    const allowance = new ReplyAllowance(this.budget, ctx.account.id, active.signal);
    this.unfinished++;
    try {
      const { run, row } = await this.end(job, active, await this.attempt(ctx, job, active, allowance));
      if (active.logged) await active.logged;
      await this.writer.finish(row, this.alongside(active, run, row));
      this.metrics.runs.observe({ error: run.error?.code ?? 'none' }, run.durationMs / 1000);
      return run;
    } finally {
      allowance.release();
      if (active.trace.cleanUp) await active.trace.cleanUp();
      this.unfinished--;
    }
  }

  /** Waits for every run, those whose callers have left too. */
  async drain(): Promise<void> {
    while (this.unfinished > 0) await sleep(20);
  }

  private async attempt(
    ctx: Context,
    job: Job,
    active: ActiveRun,
    allowance: ReplyAllowance,
  ): Promise<RawResult | RunFailure> {
    const { timeoutMs } = job.subject;
    const { signal } = active;
    const expire = (): void => {
      // The other side has answered in time, so the wait for room to read its reply does not count.
      const waitedMs = Math.min(allowance.waitedMs, MAX_CREDITED_WAIT_MS);
      const leftMs = waitedMs > 0 ? timeoutMs + waitedMs - active.ageMs : 0;
      if (leftMs > 0) timer = setTimeout(expire, Math.max(leftMs, WATCH_INTERVAL_MS));
      else active.stop(new RunFailure('timeout', `No result within ${timeoutMs} ms`));
    };
    let timer = setTimeout(expire, timeoutMs);
    let leave: (() => void) | undefined;
    try {
      if (this.writer.isBackedUp) throw new RunFailure('interrupted', NOT_LOGGED);
      const action = await job.prepare(active.trace);
      if (!action.hasSideEffects) ctx.onHangUp?.(() => active.stop(new RunFailure('cancelled', HUNG_UP)));
      leave = await this.limiter.acquire(ctx.account.id, signal);
      if (action.hasSideEffects || action.claim) await this.begin(active, action);
      signal.throwIfAborted();
      this.performing.push(active);
      return await action.perform(signal, allowance);
    } catch (error) {
      return toFailure(signal.aborted ? signal.reason : error, active);
    } finally {
      const at = this.performing.indexOf(active);
      if (at >= 0) this.performing.splice(at, 1);
      clearTimeout(timer);
      leave?.();
    }
  }

  // The call has been made, so it gets its row even where its result cannot be masked or written out.
  private async end(
    { subject }: Job,
    active: ActiveRun,
    given: RawResult | RunFailure,
  ): Promise<ReturnType<ActiveRun['end']>> {
    const failure = given instanceof RunFailure ? given : undefined;
    const raw = given instanceof RunFailure ? given.extra.result : given;
    const filter = failure ? undefined : subject.responseFilter;
    try {
      const result = raw
        ? await this.results.read(active.accountId, raw, active.trace.masker, filter)
        : NO_RESULT;
      return active.end({ result, failure });
    } catch (error) {
      return active.end({ result: NO_RESULT, failure: toFailure(error, active) });
    }
  }

  private async begin(active: ActiveRun, { claim }: Action): Promise<void> {
    const refusal = await this.writer.begin(active.toStartRow(), claim).catch((err: unknown) => {
      log.error({ err, runId: active.id }, 'The start of a run was not written');
      throw new RunFailure('interrupted', NOT_LOGGED);
    });
    if (refusal) throw new RunFailure(refusal, describeRefusal(refusal, claim));
    active.logged = Promise.resolve();
    active.claim = claim;
  }

  private alongside({ trace, claim }: ActiveRun, run: Run, row: RunRow): Alongside | undefined {
    if (!run.error) return trace.onSuccess;
    return claim && run.error.delivery === 'NOT_SENT'
      ? (tx) => this.writer.release(tx, row, claim)
      : undefined;
  }

  /** Shows slow reads in the log while they last, and stops the runs that someone has cancelled. */
  private async watch(): Promise<void> {
    const slow = this.performing.filter(({ ageMs }) => ageMs > WATCH_INTERVAL_MS);
    if (slow.length === 0) return;
    for (const active of slow)
      active.logged ??= this.writer.begin(active.toStartRow()).catch(() => undefined);
    for (const id of await this.logs.findCancelRequests(slow)) {
      slow.find((active) => active.id === id)?.stop(new RunFailure('cancelled', 'The run was cancelled'));
    }
  }
}

function toFailure(error: unknown, { id, trace }: ActiveRun): RunFailure {
  if (error instanceof RunFailure) return error;
  if (error instanceof QueueFullError)
    return new RunFailure('resource_limit', `${error.message}. Try again shortly`);
  if (error instanceof TooManySecretsError) return new RunFailure('resource_limit', error.message);
  if (isOutage(error)) return new RunFailure('interrupted', 'The database could not be reached');
  log.error(
    { runId: id, stack: trace.masker.text((error as Error).stack ?? String(error)) },
    'A run failed unexpectedly',
  );
  return new RunFailure('exception', 'The service failed to run this call. Its server log has the cause');
}

function describeRefusal(refusal: 'repeat_limit' | 'duplicate_call', claim?: Claim): string {
  if (refusal === 'duplicate_call') return 'This tool already ran with the same arguments in this session';
  const times = claim?.repeatLimit === 1 ? 'once' : `${claim?.repeatLimit} times`;
  return `This tool may run only ${times} in a session, and already has`;
}
