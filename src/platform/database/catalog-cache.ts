import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Limiter } from '../../common/limiter.js';
import { log } from '../observe/log.js';
import { Database, type Scope } from './database.js';
import { isOutage, RolledBackError } from './failures.js';

type AccountScope = Scope & { account: { id: number } };

interface Shelf {
  revision?: string;
  checkedAt: number;
  checking?: Promise<void>;
  entries: Map<string, Promise<unknown>>;
}

const TRUSTED_FOR_MS = 500;
const MAX_OUTAGES_AHEAD = 2;
const MAX_ENTRIES = 10_000;
const READ_REVISION = { name: 'account_revision', text: 'SELECT revision FROM accounts WHERE id = $1' };

/**
 * Keeps what calls read from an account's catalogue. Every edit raises the account's revision, and nothing
 * is served unless that revision was read in the last half second. So there is no notification to lose.
 */
@Injectable()
export class CatalogCache {
  private readonly shelves = new LRUCache<number, Shelf>({ max: 1000 });
  // Queued here, an account's edits do not each hold a connection while they wait for its row.
  private readonly edits = new Limiter<number>(1, 1000);
  // Counts each account's edits that an outage rolled back, and keeps the latest cause.
  private readonly outages = new LRUCache<number, { count: number; cause: unknown }>({ max: 1000 });

  constructor(private readonly db: Database) {}

  /** Runs an edit in a transaction. An account's edits run one at a time, so a check inside one cannot be raced. */
  async edit<S extends AccountScope, T>(scope: S, work: (tx: S) => Promise<T>): Promise<T> {
    if (scope.manager) return work(scope);
    const { id } = scope.account;
    const outagesBefore = this.outages.get(id)?.count ?? 0;
    try {
      return await this.edits.run(id, async () => {
        // Otherwise each edit in the queue would wait out the same limit, one after another.
        const outages = this.outages.get(id);
        if (outages && outages.count - outagesBefore >= MAX_OUTAGES_AHEAD)
          throw new RolledBackError(outages.cause);
        return this.commit(scope, work);
      });
    } finally {
      this.shelves.delete(id);
    }
  }

  /** A load that throws is not kept, so what another replica has just created is found at once. */
  get<T>(scope: AccountScope, key: string, load: () => Promise<T>): Promise<T> {
    if (scope.manager) return load();
    const shelf = this.shelfOf(scope.account.id);
    if (performance.now() - shelf.checkedAt <= TRUSTED_FOR_MS) return this.take(shelf, key, load);
    shelf.checking ??= this.check(scope.account.id, shelf).finally(() => (shelf.checking = undefined));
    return shelf.checking.then(() => this.take(shelf, key, load));
  }

  private async commit<S extends AccountScope, T>(scope: S, work: (tx: S) => Promise<T>): Promise<T> {
    const { id } = scope.account;
    let mayBeCommitted = false;
    try {
      return await this.db.transaction(scope, async (tx) => {
        await this.db.query(tx, 'UPDATE accounts SET revision = revision + 1 WHERE id = $1', [id]);
        const result = await work(tx);
        mayBeCommitted = true;
        return result;
      });
    } catch (err) {
      // A COMMIT that got no reply may have been carried out.
      if (mayBeCommitted || !isOutage(err)) throw err;
      log.warn({ err, accountId: id }, 'An edit was rolled back');
      this.outages.set(id, { count: (this.outages.get(id)?.count ?? 0) + 1, cause: err });
      throw new RolledBackError(err);
    }
  }

  private take<T>({ entries }: Shelf, key: string, load: () => Promise<T>): Promise<T> {
    let entry = entries.get(key) as Promise<T> | undefined;
    if (!entry) {
      if (entries.size >= MAX_ENTRIES) entries.clear();
      entries.set(key, (entry = load()));
      entry.catch(() => entries.delete(key));
    }
    return entry;
  }

  private shelfOf(accountId: number): Shelf {
    let shelf = this.shelves.get(accountId);
    if (!shelf) this.shelves.set(accountId, (shelf = { checkedAt: -Infinity, entries: new Map() }));
    return shelf;
  }

  private async check(accountId: number, shelf: Shelf): Promise<void> {
    const askedAt = performance.now();
    const [row] = await this.db.query<{ revision: string }>({}, READ_REVISION, [accountId]);
    if (row?.revision !== shelf.revision) shelf.entries = new Map();
    shelf.revision = row?.revision;
    shelf.checkedAt = askedAt;
  }
}
