import { Injectable } from '@nestjs/common';
import { EventEmitter, once } from 'node:events';
import type { Signal } from '../../common/abort.js';
import { Limiter } from '../../common/limiter.js';

const MIB = 2 ** 20;
// Most replies are smaller than this, and never meet the budget.
const FREE_BYTES = 64 * 1024;
const SHARED_BYTES = 32 * MIB;
// An account's first turn has a lane of its own, so that a few accounts with stalled downloads cannot take all.
const FIRST_TURNS = 6;
const FURTHER_TURNS = 2;
const OUTGOING_BYTES = 32 * MIB;
// A client that stops reading its answer holds up other replies for this long at most.
const OUTGOING_MS = 5000;

/**
 * Bounds the memory of the replies in flight. They share a pool of bytes as those arrive, so a slow download
 * holds only what it has. A reply that finds the pool empty waits for a turn, which lets it be read to its end.
 */
@Injectable()
export class ReplyBudget {
  private sharedBytes = 0;
  private outgoingBytes = 0;
  private readonly accountTurns = new Limiter<number>(1 + FURTHER_TURNS, Infinity);
  private readonly firstTurns = new Limiter<'all'>(FIRST_TURNS, Infinity);
  private readonly furtherTurns = new Limiter<'all'>(FURTHER_TURNS, Infinity);
  private readonly withFirstTurn = new Set<number>();
  private readonly events = new EventEmitter().setMaxListeners(0);

  /** Takes bytes from the pool, and returns whether it had them. */
  take(bytes: number): boolean {
    if (this.sharedBytes + this.outgoingBytes + bytes > SHARED_BYTES) return false;
    this.sharedBytes += bytes;
    return true;
  }

  giveBack(bytes: number): void {
    this.sharedBytes -= bytes;
  }

  /** Waits for a turn, and returns the function that ends it. */
  async awaitTurn(accountId: number, signal: Signal): Promise<() => void> {
    const endOwn = await this.accountTurns.acquire(accountId, signal);
    const isFirst = this.withFirstTurn.size < this.withFirstTurn.add(accountId).size;
    const leave = (): void => {
      if (isFirst) this.withFirstTurn.delete(accountId);
      endOwn();
    };
    const lane = isFirst ? this.firstTurns : this.furtherTurns;
    const endShared = await lane.acquire('all', signal).catch((error: unknown) => {
      leave();
      throw error;
    });
    while (this.outgoingBytes > OUTGOING_BYTES) await once(this.events, 'sent');
    return () => (endShared(), leave());
  }

  /** Counts an answer until its client has it, so that slow clients slow the reading of more replies. */
  countOutgoing(bytes: number, response: EventEmitter): void {
    if (bytes <= FREE_BYTES) return;
    this.outgoingBytes += bytes;
    const end = (): void => {
      clearTimeout(timer);
      response.off('close', end);
      this.outgoingBytes -= bytes;
      this.events.emit('sent');
    };
    const timer = setTimeout(end, OUTGOING_MS).unref();
    response.on('close', end);
  }
}

/** One run's share of the budget. */
export class ReplyAllowance {
  private takenBytes = 0;
  private turn?: Promise<() => void>;
  private waitStart?: number;
  private waitEnd?: number;
  private earlierWaitsMs = 0;

  constructor(
    private readonly budget: ReplyBudget,
    private readonly accountId: number,
    private readonly signal: Signal,
  ) {}

  /** How long the run has waited for its turn. That is the service's time, and not the other side's. */
  get waitedMs(): number {
    const { waitStart, waitEnd = performance.now() } = this;
    return this.earlierWaitsMs + (waitStart === undefined ? 0 : waitEnd - waitStart);
  }

  /** Asks for room for a reply of this size so far. Returns a promise only where the reply must wait. */
  require(bytes: number): Promise<unknown> | undefined {
    const more = bytes - FREE_BYTES - this.takenBytes;
    if (more <= 0 || this.waitEnd !== undefined) return undefined;
    if (!this.turn && this.budget.take(more)) return void (this.takenBytes += more);
    this.waitStart ??= performance.now();
    return (this.turn ??= this.budget
      .awaitTurn(this.accountId, this.signal)
      .finally(() => (this.waitEnd = performance.now())));
  }

  /** Gives back all that the last reply took. The run may go on to read another. */
  release(): void {
    this.budget.giveBack(this.takenBytes);
    this.turn?.then(
      (end) => end(),
      () => undefined,
    );
    this.earlierWaitsMs = this.waitedMs;
    this.takenBytes = 0;
    this.turn = this.waitStart = this.waitEnd = undefined;
  }
}
