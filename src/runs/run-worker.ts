import { type BeforeApplicationShutdown, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Callable, missingTool, toCallable } from '../catalog/tools/callable.js';
import { Conversations } from '../conversations/conversations.service.js';
import { ApiKeysService } from '../platform/auth/api-keys.service.js';
import type { Context } from '../platform/auth/context.js';
import { NotFoundError } from '../platform/errors/errors.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { LogsService, withDetail } from '../run-store/logs.service.js';
import { type QueuedRun, RunQueue, type Sequence } from '../run-store/run-queue.js';
import type { Origin, RunRequest } from '../run-store/run-request.js';
import { hasEnded, type RunStatus } from '../run-store/run-states.js';
import { newOutputQuota } from './output-quota.js';
import { fromLog, type Run } from './run.js';
import { Runs } from './runs.service.js';

const POLL_INTERVAL_MS = 1000;
const MAX_TAKEN_OVER = 256;

/** Makes queued runs, in order: for the request that queued them, or in place of a process that has died. */
@Injectable()
export class RunWorker implements BeforeApplicationShutdown, OnApplicationShutdown {
  private working = 0;
  private takenOver = 0;
  private isDraining = false;
  private isStopping = false;

  constructor(
    private readonly queue: RunQueue,
    private readonly runs: Runs,
    private readonly logs: LogsService,
    private readonly conversations: Conversations,
    private readonly keys: ApiKeysService,
    private readonly chores: Chores,
  ) {
    chores.every(POLL_INTERVAL_MS, 'take over queued runs', () => this.takeOver());
  }

  /** Returns every run of the sequence. Those that this process could not start are still `QUEUED`, and start later. */
  async work(ctx: Context, sequence: Sequence | undefined, isAwaited = true): Promise<Run[]> {
    if (!sequence) return [];
    const quota = newOutputQuota();
    const ended: Run[] = [];
    this.working++;
    try {
      for (const queued of sequence.runs) {
        const mayGoOn = this.queue.isHeld(sequence) && !(isAwaited ? this.isStopping : this.isDraining);
        const run = mayGoOn ? await this.make(ctx, queued) : undefined;
        if (!run) break;
        ended.push(quota(run));
      }
    } catch (err) {
      log.warn({ err, runId: sequence.runs[ended.length]?.id }, 'A queued run could not be started');
    }
    const left = sequence.runs.slice(ended.length);
    await (left.length === 0 ? this.queue.remove(sequence) : this.queue.leave(sequence));
    this.working--;
    return [...ended, ...left.map((queued) => toRun(queued, 'QUEUED'))];
  }

  /** While open requests are being answered, only the runs that they wait for start. */
  beforeApplicationShutdown(): void {
    this.isDraining = true;
  }

  /** The runs that have not started are left to another replica, or to the next start. */
  async onApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    while (this.working > 0) await sleep(20);
  }

  /** Returns the run if it has ended: here, on another replica, or by a cancel. */
  private async make(ctx: Context, queued: QueuedRun): Promise<Run | undefined> {
    const run = await this.runs.runQueued(ctx, await this.toRequest(ctx, queued), queued.id);
    if (run) return run;
    const [logged] = await this.logs.findStored(ctx, [queued.id]);
    // A row that is missing has waited for longer than the log keeps runs.
    if (!logged) return toRun(queued, 'CANCELLED');
    return hasEnded(logged.status) ? fromLog(withDetail(logged)) : undefined;
  }

  private async toRequest(ctx: Context, { tool, ...request }: QueuedRun): Promise<RunRequest> {
    const current = await this.findTool(ctx, tool, request.origin);
    if (current) return { ...request, tool: current };
    const refusal = {
      code: 'tool_unavailable',
      message: `${tool.name} is no longer connected to the agent`,
    } as const;
    // Without the tool there is no telling which values are its secrets, so none is logged.
    return { tool: { ...missingTool(tool.name), ...tool }, origin: request.origin, arguments: {}, refusal };
  }

  /** The tool as it is now, if the agent, the session and the connection that set it off are all still there. */
  private async findTool(
    ctx: Context,
    { id, name }: QueuedRun['tool'],
    origin: Origin,
  ): Promise<Callable | undefined> {
    const conversation = await this.conversations.findOf(ctx, origin).catch((error: unknown) => {
      if (!(error instanceof NotFoundError)) throw error;
    });
    return conversation?.wiring.attachments
      .filter(({ connection }) => connection.id === origin.connectionId)
      .map(({ target }) => toCallable(target))
      .find((tool) => tool.id === id && (id !== null || tool.name === name));
  }

  private async takeOver(): Promise<void> {
    if (this.isDraining) return;
    for (const sequence of await this.queue.takeOver(MAX_TAKEN_OVER - this.takenOver)) {
      this.takenOver++;
      this.chores.once('make queued runs', () => this.resume(sequence).finally(() => this.takenOver--));
    }
  }

  private async resume(sequence: Sequence): Promise<void> {
    const { account, key } = await this.keys.actAsService(sequence.accountId);
    this.queue.hold(sequence);
    await this.work({ account, key: { ...key, id: sequence.apiKeyId } }, sequence, false);
  }
}

function toRun({ id, startedAt, tool, origin }: QueuedRun, status: RunStatus): Run {
  return {
    ...{
      id,
      toolId: tool.id,
      toolName: tool.name,
      trigger: origin.trigger,
      status,
      startedAt,
      durationMs: 0,
    },
    ...{
      contentLength: 0,
      output: null,
      isBinary: false,
      truncated: false,
      masked: false,
      isLoggedWhole: false,
    },
  };
}
