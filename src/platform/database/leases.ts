import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Limiter } from '../../common/limiter.js';
import { Chores } from '../observe/chores.js';
import { log } from '../observe/log.js';
import { Database, type Scope } from './database.js';

const EXPIRY = `now() + interval '10 seconds'`;
const TAKE = `
  INSERT INTO leases VALUES ($1, $2, ${EXPIRY})
  ON CONFLICT (name) DO UPDATE SET holder = $2, expires_at = ${EXPIRY} WHERE leases.expires_at < now()
  RETURNING name`;
// A locked row is being freed. Waiting for it could deadlock with a commit that frees two leases.
const RENEW = `
  UPDATE leases SET expires_at = ${EXPIRY}
  WHERE name IN (SELECT name FROM leases WHERE holder = ANY ($1) FOR UPDATE SKIP LOCKED)`;

/** Names one holding of a lease. It stays valid, even after it has lapsed, until someone else takes the name. */
export interface Lease {
  name: string;
  holder: string;
}

/** Excludes others, on any replica, across an outbound call. No connection is held, and a dead holder's lease lapses. */
@Injectable()
export class Leases {
  // Local callers queue here, so that only one of them polls.
  private readonly local = new Limiter<string>(1, 1000);
  /** For each holder in this process, the function that lets the next local caller try. */
  private readonly held = new Map<string, () => void>();

  constructor(
    private readonly db: Database,
    chores: Chores,
  ) {
    chores.every(2000, 'renew leases', () => this.renew());
  }

  /** Waits for the lease, does the work and frees the lease. */
  async hold<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const lease = await this.acquire(name, signal);
    return work().finally(() => this.release(lease));
  }

  async acquire(name: string, signal: AbortSignal): Promise<Lease> {
    const leaveQueue = await this.local.acquire(name, signal);
    const holder = randomUUID();
    try {
      while ((await this.db.query({}, TAKE, [name, holder])).length === 0)
        await sleep(20, undefined, { signal });
    } catch (error) {
      leaveQueue();
      throw error;
    }
    this.held.set(holder, leaveQueue);
    return { name, holder };
  }

  async isHeld(name: string): Promise<boolean> {
    const sql = 'SELECT FROM leases WHERE name = $1 AND expires_at >= now()';
    return (await this.db.query({}, sql, [name])).length > 0;
  }

  async release(lease: Lease): Promise<void> {
    await this.remove({}, lease).catch((err: unknown) =>
      log.warn({ err }, 'A lease was not freed, and will lapse'),
    );
    this.forget(lease);
  }

  /** Frees the lease when the scope commits. Returns false if it had lapsed, and someone else has taken it since. */
  async remove(scope: Scope, { name, holder }: Lease): Promise<boolean> {
    const sql = 'DELETE FROM leases WHERE name = $1 AND holder = $2 RETURNING name';
    return (await this.db.query(scope, sql, [name, holder])).length > 0;
  }

  /** Stops renewing the lease. If its row is still there, it lapses. */
  forget({ holder }: Lease): void {
    this.held.get(holder)?.();
    this.held.delete(holder);
  }

  private async renew(): Promise<void> {
    if (this.held.size === 0) return;
    await this.db.query({}, RENEW, [[...this.held.keys()]]);
  }
}
