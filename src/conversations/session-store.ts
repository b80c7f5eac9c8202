import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Agent } from '../catalog/agents/agent.js';
import type { Tool } from '../catalog/tools/tool.js';
import { Batcher } from '../common/batcher.js';
import { applyChanges, type Changes } from '../common/changes.js';
import { isJsonObject, isSameJson, type JsonObject, stringifyJson } from '../common/json.js';
import type { Context } from '../platform/auth/context.js';
import { Settings } from '../platform/config/settings.js';
import { Database, Scope } from '../platform/database/database.js';
import { HISTORY_PAGE, mapPage, type Page, type PageRequest, paginate } from '../platform/database/paging.js';
import { requireRevision, type Revised } from '../platform/database/revision.js';
import { DomainError, NotFoundError } from '../platform/errors/errors.js';
import { Chores } from '../platform/observe/chores.js';
import { Cipher } from '../platform/secrets/cipher.js';
import { repeatKeyOf } from '../run-store/claims.js';
import { ANNOUNCE_SESSION, type WebhookEvent } from '../run-store/run-events.js';
import { ERASED, NOTE_GONE, type User, UserErasedError } from '../run-store/run-owner.js';
import { MessageStore } from './message-store.js';
import type { SessionEntity } from './session.entity.js';
import {
  MAX_STATE_BYTES,
  type Message,
  NO_DATA,
  type Session,
  SESSION_ID,
  type SessionData,
} from './session.js';

type Row = Omit<SessionEntity, 'memory'> & { userId: string | null };
type Wanted = Pick<Row, 'id' | 'accountId'>;

const ROW = `
  id, account_id AS "accountId", agent_id AS "agentId", api_key_id AS "apiKeyId", status, state, data, turns, revision,
  open_skill_ids AS "openSkillIds", found_connection_ids AS "foundConnectionIds",
  is_proactive_turn AS "isProactiveTurn", created_at AS "createdAt", active_at AS "activeAt",
  handed_off AS "handedOff", hand_off_reason AS "handOffReason",
  user_ref AS "userRef", (SELECT user_id FROM users WHERE ref = user_ref) AS "userId"`;
const READ = {
  name: 'read_sessions',
  text: `SELECT ${ROW} FROM sessions WHERE id = ANY ($1) AND account_id = ANY ($2)`,
};
// A session whose user is being erased is treated as deleted.
const IS_KEPT = '(user_ref IS NULL OR (SELECT user_id FROM users WHERE ref = user_ref) IS NOT NULL)';
const OWN = 'id = $1 AND account_id = $2';
// A run that waits for approval still needs its session.
const IS_OLD = `
  active_at < now() - $1 * interval '1 day' AND NOT EXISTS (
    SELECT FROM runs WHERE account_id = sessions.account_id AND session_id = sessions.id AND status = 'AWAITING_APPROVAL'
  )`;
// An earlier hand-off's reason would mislead whoever takes the session now.
const HAND_OVER_BY_HOST = `
  handed_off = NOT handed_off, hand_off_reason = CASE WHEN handed_off THEN hand_off_reason END, revision = revision + 1`;
const OF_AGENT = 'agent_id = $1 AND account_id = $2';
const TOUCH_AFTER_MS = 60_000;

/** Sessions are never cached, since the next call may reach another replica. Concurrent reads share a query. */
@Injectable()
export class SessionStore {
  private readonly reads = new Batcher((wanted: Wanted[]) => this.readAll({}, wanted));

  constructor(
    private readonly db: Database,
    private readonly cipher: Cipher,
    private readonly messages: MessageStore,
    { retentionDays }: Settings,
    chores: Chores,
  ) {
    chores.every(600_000, 'remove old sessions', (signal) =>
      db.deleteGradually('sessions', IS_OLD, [retentionDays], signal),
    );
  }

  async create(
    ctx: Context,
    agentId: string,
    state: string,
    data: SessionData,
    user?: User,
  ): Promise<Session> {
    if (user) await this.requireKept(ctx, user);
    // Sorts by time, and cannot be guessed.
    const id = `ses_${Date.now().toString(16).padStart(12, '0')}${randomBytes(16).toString('hex')}`;
    const [row] = await this.db.query<Row>(
      ctx,
      `INSERT INTO sessions (id, account_id, agent_id, api_key_id, state, data, user_ref) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING ${ROW}`,
      [id, ctx.account.id, agentId, ctx.key.id, state, this.cipher.seal(data), user?.ref],
    );
    return this.open(row as Row);
  }

  async get(ctx: Context, id: string): Promise<Session> {
    const { account, key, token, user, manager } = ctx;
    const wanted = { id, accountId: account.id };
    const session = manager ? (await this.readAll(ctx, [wanted]))[0] : await this.reads.add(wanted);
    const isVisible =
      session &&
      (key.agentId === null || key.agentId === session.agentId) &&
      (key.role !== 'CLIENT' || key.id === session.apiKeyId) &&
      (!user || user.ref === session.user?.ref) &&
      // The session may have got its user since the token was checked.
      (!token || (token.sessionId === id && token.userRef === (session.user?.ref ?? null)));
    if (!isVisible) throw new NotFoundError('session', id);
    return session;
  }

  async list(
    ctx: Context,
    filter: PageRequest & { agentId?: string; status?: string; userId?: string; handedOff?: boolean },
  ): Promise<Page<Session>> {
    const order = { defaultLimit: HISTORY_PAGE, format: SESSION_ID, positionOf: ({ id }: Row) => id };
    const sql = `
      SELECT ${ROW} FROM sessions
      WHERE account_id = $1 AND id < coalesce($2, 'z') AND ($3::text IS NULL OR status = $3)
        AND ($4::uuid IS NULL OR agent_id = $4) AND ($5::uuid IS NULL OR agent_id = $5) AND ${IS_KEPT}
        AND ($7::text IS NULL OR user_ref = (SELECT ref FROM users WHERE account_id = $1 AND user_id = $7))
        AND ($8::boolean IS NULL OR handed_off = $8)
      ORDER BY id DESC LIMIT $6`;
    const page = await paginate(filter, order, (before, take) =>
      this.db.query<Row>(ctx, sql, [
        ctx.account.id,
        before,
        filter.status,
        filter.agentId,
        ctx.key.agentId,
        take,
        filter.userId,
        filter.handedOff,
      ]),
    );
    return mapPage(page, (row) => this.open(row));
  }

  /** Keeps a session that is in use from being removed as idle. */
  async touch(ctx: Context, session: Session): Promise<void> {
    if (Date.now() - session.activeAt.getTime() < TOUCH_AFTER_MS) return;
    session.activeAt = new Date();
    await this.db.query(ctx, `UPDATE sessions SET active_at = now() WHERE ${OWN}`, [
      session.id,
      ctx.account.id,
    ]);
  }

  /** Returns nothing if the session has left `from` meanwhile. */
  async move(ctx: Context, id: string, from: string, to: string): Promise<Session | undefined> {
    const sql = `UPDATE sessions SET state = $4, active_at = now() WHERE ${OWN} AND state = $3 AND status = 'ACTIVE' RETURNING ${ROW}`;
    const [row] = await this.db.query<Row>(ctx, sql, [id, ctx.account.id, from, to]);
    return row && this.open(row);
  }

  /** Moves the agent's sessions to their state's new name, or to the initial state if the workflow has lost theirs. */
  async rehome(tx: Context, { id, workflow }: Agent, renamed: ReadonlyMap<string, string>): Promise<void> {
    const sql = `
      UPDATE sessions SET state = coalesce(($6::text[])[array_position($5::text[], state)], $3)
      WHERE agent_id = $1 AND account_id = $2 AND (state <> ALL ($4) OR state = ANY ($5))`;
    const names = [[...renamed.keys()], [...renamed.values()]];
    await this.db.query(tx, sql, [id, tx.account.id, workflow.initialState, workflow.states, ...names]);
    if (renamed.size > 0) tx.renamedStates?.set(id, renamed);
  }

  /** In small steps, outside any transaction. */
  removeAllOf(ctx: Context, agentId: string): Promise<void> {
    return this.db.deleteGradually('sessions', OF_AGENT, [agentId, ctx.account.id], undefined, [NOTE_GONE]);
  }

  /** In one statement, for the edit that deletes the agent. */
  async removeRestOf(tx: Context, agentId: string): Promise<void> {
    const sql = `WITH gone AS (DELETE FROM sessions WHERE ${OF_AGENT} RETURNING id, user_ref) ${NOTE_GONE}`;
    await this.db.query(tx, sql, [agentId, tx.account.id]);
  }

  async end(tx: Context, id: string): Promise<Session> {
    return this.announce(tx, 'session.ended', await this.change(tx, id, `status = 'ENDED'`));
  }

  /** Hands the session to a person. A repeat with the same reason changes nothing, and sends no webhook. */
  handOff(ctx: Context, id: string, reason: string): Promise<Session> {
    return this.db.allOrNothing(ctx, async (tx) => {
      const session = await this.lock(tx, id);
      if (session.handedOff && session.handOffReason === reason) return session;
      const assignments = 'handed_off = true, hand_off_reason = $3, revision = revision + 1';
      return this.announce(
        tx,
        'session.handed_off',
        await this.change(tx, id, assignments, [this.cipher.seal(reason)]),
      );
    });
  }

  /** Adds the values to the session's `dataModel`. */
  recordResult(ctx: Context, id: string, values: JsonObject): Promise<Session> {
    return this.db.allOrNothing(ctx, async (tx) => {
      const dataModel = (await this.lock(tx, id)).data.dataModel ?? {};
      if (!isJsonObject(dataModel))
        throw new DomainError(
          'conflict',
          "The session's dataModel is not an object, so no result can be added to it",
        );
      return this.changeData(tx, id, { dataModel: { ...dataModel, ...values } });
    });
  }

  reveal(
    ctx: Context,
    id: string,
    column: 'open_skill_ids' | 'found_connection_ids',
    ids: number[],
  ): Promise<Session> {
    return this.change(
      ctx,
      id,
      `${column} = ARRAY(SELECT DISTINCT unnest(${column} || $3::int[]) ORDER BY 1)`,
      [ids],
    );
  }

  /** A session's user can be set once, and never changes. */
  changeData(
    ctx: Context,
    id: string,
    changes: Changes<SessionData & Pick<Session, 'handedOff'>> & Revised,
    user?: User,
  ): Promise<Session> {
    return this.db.transaction(ctx, async (tx) => {
      if (user) await this.requireKept(tx, user);
      // This lock also waits for runs that are being written, so that the caller finds them all when it
      // labels them with the user.
      if (user) await this.db.query(tx, `SELECT FROM sessions WHERE ${OWN} FOR UPDATE`, [id, ctx.account.id]);
      let session = await this.lock(tx, id);
      requireRevision('session', session.revision, tx, changes);
      if (user) requireSameUser(session, user.id);
      if (user && !session.user)
        session = await this.change(tx, id, 'user_ref = $3, revision = revision + 1', [user.ref]);
      if (changes.handedOff !== undefined && (changes.handedOff ?? false) !== session.handedOff)
        session = await this.change(tx, id, HAND_OVER_BY_HOST);
      const data = applyChanges(NO_DATA, session.data, changes);
      if (isSameJson(data, session.data)) return session;
      if (isTooLarge(data, await this.readMemory(tx, id))) {
        throw new DomainError('payload_too_large', "A session's state is limited to 1 MiB");
      }
      return this.change(tx, id, 'data = $3, revision = revision + 1', [this.cipher.seal(data)]);
    });
  }

  addMessage(ctx: Context, id: string, message: Omit<Message, 'createdAt'>): Promise<Session> {
    const startsTurn = message.role === 'user' || message.proactive;
    return this.db.transaction(ctx, async (tx) => {
      const session = await (startsTurn
        ? this.change(tx, id, 'turns = turns + 1, is_proactive_turn = $3', [message.proactive])
        : this.lock(tx, id));
      await this.messages.add(tx, id, message);
      return session;
    });
  }

  async readMemory(ctx: Context, id: string): Promise<JsonObject> {
    const sql = `SELECT memory FROM sessions WHERE ${OWN}`;
    const [row] = await this.db.query<Pick<SessionEntity, 'memory'>>(ctx, sql, [id, ctx.account.id]);
    return row?.memory ? this.cipher.open(row.memory) : {};
  }

  /** Those of the tools that have run as often as their `repeatLimit` allows. */
  async findUsedUp(ctx: Context, id: string, tools: Tool[]): Promise<Tool[]> {
    const sql = 'SELECT key, taken FROM claims WHERE scope = $1 AND key = ANY ($2)';
    const rows = await this.db.query<{ key: string; taken: number }>(ctx, sql, [
      id,
      tools.map((tool) => repeatKeyOf(tool.id)),
    ]);
    const runs = new Map(rows.map(({ key, taken }) => [key, taken]));
    return tools.filter((tool) => (runs.get(repeatKeyOf(tool.id)) ?? 0) >= (tool.repeatLimit ?? Infinity));
  }

  private async announce(tx: Context, event: WebhookEvent, session: Session): Promise<Session> {
    await this.db.query(tx, ANNOUNCE_SESSION, [tx.account.id, event, session.id, session.agentId]);
    return session;
  }

  private async readAll(scope: Scope, wanted: Wanted[]): Promise<(Session | undefined)[]> {
    const rows = await this.db.query<Row>(scope, READ, [
      wanted.map(({ id }) => id),
      wanted.map(({ accountId }) => accountId),
    ]);
    const byKey = new Map(
      rows
        .filter(({ userRef, userId }) => userRef === null || userId !== null)
        .map((row) => [`${row.accountId} ${row.id}`, this.open(row)]),
    );
    return wanted.map(({ accountId, id }) => byKey.get(`${accountId} ${id}`));
  }

  /** Locks an active session's row until the transaction ends, marks the session as used, and returns it. */
  private lock(tx: Context, id: string): Promise<Session> {
    return this.change(tx, id, 'id = id');
  }

  private async change(
    ctx: Context,
    id: string,
    assignments: string,
    values: unknown[] = [],
  ): Promise<Session> {
    const sql = `UPDATE sessions SET ${assignments}, active_at = now() WHERE ${OWN} AND status = 'ACTIVE' RETURNING ${ROW}`;
    const [row] = await this.db.query<Row>(ctx, sql, [id, ctx.account.id, ...values]);
    if (!row) throw new SessionEndedError(id);
    return this.open(row);
  }

  private async requireKept(tx: Context, { ref }: User): Promise<void> {
    const [row] = await this.db.query<{ owner: number }>(tx, 'SELECT owner_of($1, NULL) AS owner', [ref]);
    if (row?.owner === ERASED) throw new UserErasedError();
  }

  private open({ userRef, userId, ...row }: Row): Session {
    return {
      ...row,
      user: userRef === null ? undefined : { ref: userRef, id: userId ?? '' },
      data: this.cipher.open(row.data),
      handOffReason: row.handOffReason && this.cipher.open(row.handOffReason),
    };
  }
}

export function requireSameUser({ user }: Session, userId: string | null): void {
  if (!user || user.id === userId) return;
  const message =
    "userId cannot change, since the session holds another user's words and results. Start a new session";
  throw new DomainError('conflict', message, {
    issues: [{ path: ['userId'], message, code: 'invalid_value' }],
  });
}

export class SessionEndedError extends DomainError {
  constructor(id: string) {
    super('conflict', `Session ${id} has ended`);
  }
}

export function isTooLarge(data: SessionData, memory: JsonObject): boolean {
  return Buffer.byteLength(stringifyJson([data, memory])) > MAX_STATE_BYTES;
}
