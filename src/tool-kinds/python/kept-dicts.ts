import { Injectable } from '@nestjs/common';
import { type JsonObject, stringifyJson } from '../../common/json.js';
import { isTooLarge, SessionStore } from '../../conversations/session-store.js';
import { MAX_STATE_BYTES, type Session } from '../../conversations/session.js';
import { Database, type Scope } from '../../platform/database/database.js';
import { type Lease, Leases } from '../../platform/database/leases.js';
import { log } from '../../platform/observe/log.js';
import { type KeptDict, SESSION_DICTS } from '../../platform/sandbox/system-parameters.js';
import type { CallSuccess } from '../../platform/sandbox/types.js';
import { Cipher, type Sealed } from '../../platform/secrets/cipher.js';
import type { Effect } from '../../run-store/run-writer.js';
import { UsersService } from '../../users/users.service.js';
import type { Call, Outcome } from '../executor.js';
import { RunFailure } from '../run-failure.js';
import { applyPatch, DictsView, mergeDicts } from './dicts-view.js';
import type { Loan } from './function-host.js';

/** The dicts that one call has to itself. */
export interface OpenDicts {
  view: DictsView;
  shelves: Shelf[];
  /** The leases that the call took. A nested call has none, since it works under its caller's. */
  held: Held[];
}

/** Where some of the dicts are stored: with a session, or with a user. */
interface Shelf {
  leaseName: string;
  names: readonly KeptDict[];
  /** The size limit, as an error message states it. */
  limit: string;
  isTooLarge(dicts: JsonObject): boolean;
  read(): Promise<JsonObject>;
  /** Locks the row with the key `$1`, and selects its dicts as `sealed`. */
  lock: string;
  /** Stores `$2` in that row. */
  update: string;
  key: string | number;
}

interface Held {
  shelf: Shelf;
  lease: Lease;
  stored: JsonObject;
}

/** The dicts that Python tools keep for a session and for a user. One call at a time works on each. */
@Injectable()
export class KeptDicts {
  constructor(
    private readonly sessions: SessionStore,
    private readonly users: UsersService,
    private readonly db: Database,
    private readonly leases: Leases,
    private readonly cipher: Cipher,
  ) {}

  /** Waits until no other call has the needed dicts. Returns nothing if the call has neither a session nor a user to keep them. */
  async open(
    call: Call,
    needed: ReadonlySet<string>,
    session: Session | undefined,
    signal: AbortSignal,
    loan?: Loan,
  ): Promise<OpenDicts | undefined> {
    const shelves = this.shelvesOf(call, session).filter(({ names }) =>
      names.some((name) => needed.has(name)),
    );
    if (shelves.length === 0) return undefined;
    const lent = loan?.openDicts();
    if (lent) return { view: lent, shelves, held: [] };
    const leases: Lease[] = [];
    const held: Held[] = [];
    try {
      // The session's lease is always taken before the user's, so that two calls cannot deadlock.
      for (const shelf of shelves) {
        const lease = await this.leases.acquire(shelf.leaseName, signal);
        leases.push(lease);
        held.push({ shelf, lease, stored: await shelf.read() });
      }
    } catch (error) {
      await Promise.all(leases.map((lease) => this.leases.release(lease)));
      throw error;
    }
    return {
      view: new DictsView(Object.assign({}, ...held.map(({ stored }) => stored)) as JsonObject),
      shelves,
      held,
    };
  }

  /**
   * Returns the effects that store the changes and free the dicts, and frees at once those with nothing to store.
   * What nested calls have changed is stored even if the function that made them fails, since those calls did succeed.
   */
  async close(
    { view, shelves, held }: OpenDicts,
    changed: CallSuccess['changed'] = {},
  ): Promise<Pick<Outcome, 'effects' | 'error'>> {
    const patch = held.length === 0 ? view.toPatch(changed) : undefined;
    const wanted = patch ? applyPatch(view.outermost.memory, patch) : { ...view.memory, ...changed };
    const full = shelves.find(
      (shelf) => shelf.names.some((name) => name in changed) && shelf.isTooLarge(pick(wanted, shelf)),
    );
    if (patch && !full) view.passUp(patch);

    const effects: Effect[] = [];
    for (const { shelf, lease, stored } of held) {
      const next = pick(full ? view.memory : wanted, shelf);
      if (shelf.names.every((name) => next[name] === stored[name])) await this.leases.release(lease);
      else effects.push({ lease, write: (tx) => this.store(tx, { shelf, lease, stored }, next) });
    }
    return full
      ? {
          effects,
          error: new RunFailure(
            'resource_limit',
            `The function ran, but its changes were dropped: ${full.limit}`,
          ),
        }
      : { effects };
  }

  /** If a commit is held up until its lease lapses, two calls have the dicts at once. Both their changes are kept. */
  private async store(tx: Scope, { shelf, lease, stored }: Held, next: JsonObject): Promise<void> {
    const isLatest = await this.leases.remove(tx, lease);
    const [row] = await this.db.query<{ sealed: Sealed<JsonObject> | null }>(tx, shelf.lock, [shelf.key]);
    if (!row) return;
    const present = row.sealed ? this.cipher.open(row.sealed) : stored;
    const [earlier, later] = isLatest ? [present, next] : [next, present];
    const merged = mergeDicts(stored, earlier, later);
    const isTooLarge = merged !== later && shelf.isTooLarge(merged);
    if (isTooLarge) log.warn(`A late commit's changes to its dicts were dropped: ${shelf.limit}`);
    await this.db.query(tx, shelf.update, [shelf.key, this.cipher.seal(isTooLarge ? later : merged)]);
  }

  private shelvesOf({ ctx, request }: Call, session?: Session): Shelf[] {
    const { user } = request.origin;
    const ofSession: Shelf | undefined = session && {
      leaseName: session.id,
      names: SESSION_DICTS,
      limit: "a session's state is limited to 1 MiB",
      isTooLarge: (dicts) => isTooLarge(session.data, dicts),
      read: () => this.sessions.readMemory(ctx, session.id),
      lock: 'SELECT memory AS sealed FROM sessions WHERE id = $1 FOR NO KEY UPDATE',
      update: 'UPDATE sessions SET memory = $2 WHERE id = $1',
      key: session.id,
    };
    const ofUser: Shelf | undefined = user && {
      leaseName: `user ${user.ref}`,
      names: ['user_storage'],
      limit: 'user_storage is limited to 1 MiB',
      isTooLarge: (dicts) => Buffer.byteLength(stringifyJson(dicts)) > MAX_STATE_BYTES,
      read: () => this.users.readStorage(ctx, user),
      lock: 'SELECT storage AS sealed FROM users WHERE ref = $1 AND user_id IS NOT NULL FOR NO KEY UPDATE',
      update: 'UPDATE users SET storage = $2 WHERE ref = $1',
      key: user.ref,
    };
    return [ofSession, ofUser].flatMap((shelf) => shelf ?? []);
  }
}

function pick(dicts: JsonObject, { names }: Shelf): JsonObject {
  return Object.fromEntries(Object.entries(dicts).filter(([name]) => names.includes(name as KeptDict)));
}
