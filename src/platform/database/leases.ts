import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Limiter } from '../../common/limiter.js';
import { Chores } from '../observe/chores.js';
import { log } from '../observe/log.js';
import { Database } from './database.js';

const EXPIRY = `now() + interval '10 seconds'`;
const TAKE = `
  INSERT INTO leases VALUES ($1, $2, ${EXPIRY})
  ON CONFLICT (name) DO UPDATE SET holder = $2, expires_at = ${EXPIRY} WHERE leases.expires_at < now()
  RETURNING name`;

/** Excludes others, on any replica, across an outbound call. No connection is held, and a dead holder's lease lapses. */
@Injectable()
export class Leases {
  // Local callers queue here, so that only one of them polls.
  private readonly local = new Limiter<string>(1, 1000);
  private readonly held = new Map<string, string>();

  constructor(
    private readonly db: Database,
    chores: Chores,
  ) {
    chores.every(2000, 'renew leases', () => this.renew());
  }

  /** Waits for the lease, and gives the function that frees it. */
  async acquire(name: string, signal: AbortSignal): Promise<() => Promise<void>> {
    const leaveQueue = await this.local.acquire(name, signal);
    const holder = randomUUID();
    try {
      while ((await this.db.query({}, TAKE, [name, holder])).length === 0)
        await sleep(20, undefined, { signal });
    } catch (error) {
      leaveQueue();
      throw error;
    }
    this.held.set(name, holder);

    return async () => {
      this.held.delete(name);
      await this.db
        .query({}, 'DELETE FROM leases WHERE name = $1 AND holder = $2', [name, holder])
        .catch((err: unknown) => log.warn({ err }, 'A lease was not freed, and will lapse'));
      leaveQueue();
    };
  }

  private async renew(): Promise<void> {
    if (this.held.size === 0) return;
    await this.db.query({}, `UPDATE leases SET expires_at = ${EXPIRY} WHERE holder = ANY ($1)`, [
      [...this.held.values()],
    ]);
  }
}
