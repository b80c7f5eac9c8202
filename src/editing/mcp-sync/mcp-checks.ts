import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { McpCheckEntity } from '../../catalog/mcp-servers/mcp-server.entity.js';
import { toCanonicalJson } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import { Database, type Scope } from '../../platform/database/database.js';
import { ANNOUNCE_SERVER_CHANGED } from '../../run-store/run-events.js';
import type { User } from '../../run-store/run-owner.js';
import { hasMovedOn, type McpTool } from './merge-listed.js';
import type { Listed } from './read-listing.js';

/** What was last seen of a server. */
export type McpCheck = Omit<McpCheckEntity, 'userRef'> & { user: User | null };

const ROW = `
  mcp_server_id AS "mcpServerId", offered, synced_at AS "syncedAt", checked_at AS "checkedAt", difference, error,
  (SELECT json_build_object('ref', ref, 'id', user_id) FROM users WHERE ref = user_ref AND user_id IS NOT NULL) AS "user"`;
// Setting `checked_at` first keeps other replicas off the server. If this replica dies, one check is skipped.
const TAKE_DUE = `
  WITH taken AS (
    INSERT INTO mcp_checks (mcp_server_id, checked_at)
    SELECT id, now() FROM mcp_servers LEFT JOIN mcp_checks ON mcp_server_id = id
    WHERE id IN (SELECT mcp_server_id FROM tools) AND account_id <> ALL ($1)
      AND (checked_at IS NULL OR checked_at <= now() - interval '1 hour')
    ORDER BY checked_at NULLS FIRST LIMIT 1
    ON CONFLICT (mcp_server_id) DO UPDATE SET checked_at = now() WHERE mcp_checks.checked_at <= now() - interval '1 hour'
    RETURNING mcp_server_id AS id
  )
  SELECT id, account_id AS "accountId" FROM taken JOIN mcp_servers USING (id)`;
const NOTE_SYNC = `
  INSERT INTO mcp_checks (mcp_server_id, offered, user_ref, synced_at, checked_at, difference)
  VALUES ($1, $2, (SELECT ref FROM users WHERE ref = $3), clock_timestamp(), now(), $4)
  ON CONFLICT (mcp_server_id) DO UPDATE SET offered = excluded.offered, user_ref = excluded.user_ref,
    synced_at = excluded.synced_at, checked_at = excluded.checked_at, difference = excluded.difference, error = NULL`;
const LOCK = `
  INSERT INTO mcp_checks (mcp_server_id, checked_at) SELECT id, now() FROM mcp_servers WHERE id = $1
  ON CONFLICT (mcp_server_id) DO UPDATE SET checked_at = now() RETURNING ${ROW}`;

/** Stores what was last seen of each server. The caller has checked whose server it is. */
@Injectable()
export class McpChecks {
  constructor(private readonly db: Database) {}

  async mapByIds(scope: Scope, ids: number[]): Promise<Map<number, McpCheck>> {
    const rows = await this.db.query<McpCheck>(
      scope,
      `SELECT ${ROW} FROM mcp_checks WHERE mcp_server_id = ANY ($1)`,
      [ids],
    );
    return new Map(rows.map((row) => [row.mcpServerId, row]));
  }

  async find(scope: Scope, id: number): Promise<McpCheck | undefined> {
    return (await this.mapByIds(scope, [id])).get(id);
  }

  /** Takes the server with tools that has gone longest without a check, if that is an hour or more. */
  async takeDue(exceptAccountIds: number[]): Promise<{ id: number; accountId: number } | undefined> {
    return (await this.db.query<{ id: number; accountId: number }>({}, TAKE_DUE, [exceptAccountIds]))[0];
  }

  async noteSync(
    tx: Context,
    id: number,
    offered: string[],
    difference: string | null,
    user?: User,
  ): Promise<void> {
    await this.db.query(tx, NOTE_SYNC, [id, offered, user?.ref, difference]);
  }

  /** Notes a check that began when the server was as in `before`, and announces a difference that is new. */
  noteCheck(
    ctx: Context,
    id: number,
    before: McpCheck | undefined,
    found: { difference: string | null; offered: string[] | null } | { error: string },
  ): Promise<void> {
    return this.db.allOrNothing(ctx, async (tx) => {
      const [now] = await this.db.query<McpCheck>(tx, LOCK, [id]);
      // A sync that came in between has seen a later list.
      if (!now || now.syncedAt?.getTime() !== before?.syncedAt?.getTime()) return;
      // The user whose grant was used has been erased meanwhile.
      if (before?.user && !now.user) return;
      const { difference, error, offered } = { ...now, error: null, ...found };
      await this.db.query(
        tx,
        'UPDATE mcp_checks SET difference = $2, error = $3, offered = $4 WHERE mcp_server_id = $1',
        [id, difference, error, offered],
      );
      if (difference !== null && difference !== now.difference)
        await this.db.query(tx, ANNOUNCE_SERVER_CHANGED, [ctx.account.id, id]);
    });
  }
}

/** A tool that cannot be used is not on record, so that it counts as new once its server has mended it. */
export function usableNamesIn(listing: Listed[]): string[] {
  return listing.flatMap(({ name, problem }) => (problem ? [] : name));
}

/** A digest of how a server's list differs from the synced tools, or null if it does not. */
export function findDifference(
  tools: McpTool[],
  listing: Listed[],
  offered?: string[] | null,
): string | null {
  const byName = new Map(listing.map((listed) => [listed.name, listed]));
  const known = offered && new Set(offered);
  const added = listing
    .filter(({ name, problem }) => known && !known.has(name) && !problem)
    .map(({ name }) => name);
  const moved = tools.flatMap((tool) => {
    const { mcpTool } = tool.definition;
    const listed = byName.get(mcpTool);
    // A tool that the server has dropped counts as a difference until someone pauses or deletes it, since every
    // call of it fails.
    if (!listed) return tool.status === 'ACTIVE' ? mcpTool : [];
    return hasMovedOn(tool, listed) ? toCanonicalJson(listed) : [];
  });
  const all = [...new Set([...added, ...moved])].sort();
  return all.length > 0 ? hash('sha256', JSON.stringify(all), 'base64url') : null;
}
