import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Abort } from '../../common/abort.js';
import { Limiter } from '../../common/limiter.js';
import { Database, type Scope } from '../database/database.js';
import { Chores } from '../observe/chores.js';

export interface RateLimit {
  requests: number;
  perSeconds: number;
}

/** A limit as it is stored, with its members in one order however it was written. */
export function toRateLimit(given: RateLimit | null | undefined): RateLimit | null | undefined {
  return given && { requests: given.requests, perSeconds: given.perSeconds };
}

/** A limit, and whose it is. */
export interface KeyedLimit extends RateLimit {
  key: string;
}

export class NoTurnError extends Error {
  constructor(readonly limit: KeyedLimit) {
    super('No turn came in time');
  }
}

export interface Patience {
  signal: Abort;
  /** How long to wait for a turn. */
  waitMs: number;
  /** By when the request is taken to have arrived, if it has not ended sooner. */
  arrivesWithinMs: number;
}

/** A limit that is full, and how soon it may and must have room. */
interface Full {
  key: string;
  leastMs: number;
  mostMs: number;
}

const MAX_WAITING = 1000;
// A turn on another replica may end early, which nothing announces.
const LOOK_AGAIN_MS = 100;
// Any number that nothing else in the database uses for an advisory lock.
const RATE_LOCK = 0x72617465;

const LIMITS = `json_to_recordset($1) AS limits (key text, requests int, "perSeconds" int)`;
const WINDOW = `"perSeconds" * interval '1 second'`;
const LOCK = `SELECT pg_advisory_xact_lock(${RATE_LOCK}, id) FROM (SELECT hashtext(key) AS id FROM ${LIMITS} ORDER BY 1) AS ids`;
const msUntilFree = (time: string): string =>
  `(extract(epoch FROM ${time} + ${WINDOW} - statement_timestamp()) * 1000)::float8`;
const TAKE = `
  WITH filled AS (
    SELECT limits.key, ${msUntilFree('first_taken')} AS "leastMs", ${msUntilFree('first_counted')} AS "mostMs"
    FROM ${LIMITS}, LATERAL (
      SELECT count(*) AS taken, min(CASE WHEN counts_from > statement_timestamp() THEN taken_at ELSE counts_from END) AS first_taken,
        min(counts_from) AS first_counted
      FROM rate_turns WHERE key = limits.key COLLATE "C" AND counts_from > statement_timestamp() - ${WINDOW}
    ) AS turns WHERE taken >= requests
  ), taken AS (
    INSERT INTO rate_turns (id, key, taken_at, counts_from, expires_at)
    SELECT $2, key, statement_timestamp(), arrival, arrival + ${WINDOW}
    FROM ${LIMITS}, (SELECT statement_timestamp() + $3 * interval '1 millisecond' AS arrival) AS latest
    WHERE NOT EXISTS (SELECT FROM filled)
  )
  SELECT * FROM filled ORDER BY "leastMs" DESC LIMIT 1`;
const END = 'UPDATE rate_turns SET counts_from = now() WHERE id = $1 AND counts_from > now()';

/**
 * Holds requests to a number in any window, across replicas. A request counts from when it has surely arrived, and
 * not from when it left: otherwise a slow one and a quick one could land closer together than they were sent.
 */
@Injectable()
export class RateLimits {
  // Local callers queue here, so that they keep their order and only one of them asks the database.
  private readonly queues = new Limiter<string>(1, MAX_WAITING);

  constructor(
    private readonly db: Database,
    private readonly chores: Chores,
  ) {
    chores.every(60_000, 'remove old turns', (signal) =>
      db.deleteGradually('rate_turns', 'expires_at < now()', [], signal),
    );
  }

  /** Waits for a turn under all of the limits at once, and returns the function to call when the request has ended. */
  async take(limits: KeyedLimit[], { signal, waitMs, arrivesWithinMs }: Patience): Promise<() => void> {
    const deadline = performance.now() + waitMs;
    const id = randomUUID();
    const leave = await this.enter(limits, signal, waitMs);
    try {
      for (let full; (full = await this.tryTake(limits, id, arrivesWithinMs));) {
        const { key, leastMs, mostMs } = full;
        const pauseMs = Math.max(leastMs, Math.min(mostMs, LOOK_AGAIN_MS));
        if (performance.now() + pauseMs > deadline)
          throw new NoTurnError(limits.find((limit) => limit.key === key) as KeyedLimit);
        await sleep(Math.ceil(pauseMs), undefined, { signal: signal.native });
      }
    } finally {
      leave();
    }
    return () => this.chores.once('end a turn', () => this.db.query({}, END, [id]));
  }

  private async enter(limits: KeyedLimit[], signal: Abort, waitMs: number): Promise<() => void> {
    const patience = new Abort();
    const giveUp = (): void => patience.abort(new NoTurnError(limits[0] as KeyedLimit));
    const timer = setTimeout(giveUp, waitMs);
    signal.addEventListener('abort', giveUp);
    try {
      return await this.queues.acquire(limits.map(({ key }) => key).join(), patience);
    } catch {
      throw new NoTurnError(limits[0] as KeyedLimit);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
    }
  }

  private tryTake(limits: KeyedLimit[], id: string, arrivesWithinMs: number): Promise<Full | undefined> {
    const json = JSON.stringify(limits);
    return this.db.transaction<Scope, Full | undefined>({}, async (tx) => {
      await this.db.query(tx, LOCK, [json]);
      return (await this.db.query<Full>(tx, TAKE, [json, id, arrivesWithinMs]))[0];
    });
  }
}
