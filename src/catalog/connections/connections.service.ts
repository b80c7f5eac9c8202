import { Injectable } from '@nestjs/common';
import { Any, type FindOptionsWhere, IsNull, Not } from 'typeorm';
import { isSameJson } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import { CatalogCache } from '../../platform/database/catalog-cache.js';
import { CatalogTable, type Slot } from '../../platform/database/catalog-table.js';
import { Database } from '../../platform/database/database.js';
import { mapPage, type Page, type PageRequest } from '../../platform/database/paging.js';
import { requireRevision } from '../../platform/database/revision.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { Cipher } from '../../platform/secrets/cipher.js';
import { AgentsService } from '../agents/agents.service.js';
import { SkillsService } from '../skills/skills.service.js';
import { markBindings, type Target } from '../tools/attachment.js';
import { ToolsService } from '../tools/tools.service.js';
import { DURING_CONVERSATION, isCalledByModel } from '../tools/trigger.js';
import { buildConnection, type ConnectionInput, hasSameOptions, type Known } from './build-connection.js';
import { ConnectionEntity } from './connection.entity.js';
import { byRank, type Connection, type ConnectionFields } from './connection.js';

export interface ConnectionFilter {
  agentId?: string;
  toolId?: number;
  skillId?: number;
}

/** Stores connections. `save` takes an open edit, since the agent's wiring must be checked in the same one. */
@Injectable()
export class ConnectionsService {
  private readonly table: CatalogTable<ConnectionEntity>;

  constructor(
    db: Database,
    private readonly cache: CatalogCache,
    private readonly cipher: Cipher,
    private readonly agents: AgentsService,
    private readonly skills: SkillsService,
    private readonly tools: ToolsService,
  ) {
    this.table = new CatalogTable(db, ConnectionEntity, 'connection');
  }

  async get(ctx: Context, id: number): Promise<Connection> {
    return this.open(await this.table.get(ctx, id));
  }

  async findByIds(ctx: Context, ids: number[]): Promise<Connection[]> {
    return (await this.table.findByIds(ctx, ids)).map((row) => this.open(row));
  }

  async list(
    ctx: Context,
    { agentId, toolId, skillId, ...page }: ConnectionFilter & PageRequest,
  ): Promise<Page<Connection>> {
    return mapPage(await this.table.page(ctx, page, { agentId, toolId, skillId }), (row) => this.open(row));
  }

  /** Finds the connections to any of these tools or skills. */
  async findTo(
    ctx: Context,
    { toolIds = [], skillIds = [] }: { toolIds?: number[]; skillIds?: number[] },
  ): Promise<Connection[]> {
    return (await this.table.find(ctx, [{ toolId: Any(toolIds) }, { skillId: Any(skillIds) }])).map((row) =>
      this.open(row),
    );
  }

  /** The agent's connections that match any of the conditions, or all of them, in the order of connection. */
  async findOf(
    ctx: Context,
    agentId: string,
    conditions: FindOptionsWhere<ConnectionEntity>[] = [{}],
  ): Promise<Connection[]> {
    const rows = await this.table.find(
      ctx,
      conditions.map((condition) => ({ ...condition, agentId })),
    );
    return rows.map((row) => this.open(row)).sort(byRank);
  }

  /** Finds the connections that have the same agent and target as one of these entries. It may return others too. */
  async findAlike(ctx: Context, entries: ConnectionFields[]): Promise<Connection[]> {
    const agentId = Any([...new Set(entries.map((entry) => entry.agentId))]);
    const rows = await this.table.find(ctx, [
      { agentId, toolId: Any(entries.flatMap(({ toolId }) => toolId ?? [])) },
      { agentId, toolId: IsNull() },
    ]);
    return rows.map((row) => this.open(row));
  }

  async insertAll(tx: Context, entries: ConnectionFields[]): Promise<Connection[]> {
    const ids = await this.table.insert(
      tx,
      entries.map((fields) => this.seal(fields)),
    );
    await this.agents.noteRewired(tx, [...new Set(entries.map(({ agentId }) => agentId))]);
    return (await this.table.findByIds(tx, ids)).map((row) => this.open(row));
  }

  async save(tx: Context, current: Connection | undefined, input: ConnectionInput): Promise<Connection> {
    const fields = buildConnection(input, await this.findEnds(tx, [current ?? input]), current);
    if (current && isSameJson(current, { ...current, ...fields })) return current;
    await this.refuseTwin(tx, current?.id, fields);
    return this.write(tx, current?.id, fields);
  }

  /** Stores a connection as it is given, for a change that follows from another edit. */
  async write(tx: Context, id: number | undefined, fields: ConnectionFields): Promise<Connection> {
    const row = await this.table.save(tx, id, this.seal(fields));
    await this.agents.noteRewired(tx, [fields.agentId]);
    return this.open(row);
  }

  /** Stores connections that are already built, new and changed alike, in few statements. */
  async putAll(tx: Context, all: (ConnectionFields & Slot & Pick<Connection, 'position'>)[]): Promise<void> {
    await this.table.put(
      tx,
      all.map(({ id, revision, position, ...fields }) => ({ ...this.seal(fields), id, revision, position })),
    );
    await this.agents.noteRewired(tx, [...new Set(all.map(({ agentId }) => agentId))]);
  }

  /** Marks the connection's parameters that its tool now treats as secrets. */
  async markSecrets(tx: Context, { id, parameters }: Connection, target: Target): Promise<void> {
    const marked = markBindings(parameters, target);
    if (!isSameJson(marked, parameters))
      await this.table.save(tx, id, { parameters: this.cipher.seal(marked) });
  }

  /** Makes these the tools that the model gets through connections of their own, and returns those that are new. */
  async setCustomTools(tx: Context, agentId: string, toolIds: number[]): Promise<number[]> {
    const known = await this.tools.mapByIds(tx, toolIds);
    const unknown = toolIds.findIndex((id) => !known.has(id));
    if (unknown >= 0)
      throw InvalidError.reference(['customToolIds', unknown], 'tool', toolIds[unknown] as number);

    const rows = await this.table.find(tx, { agentId, toolId: Not(IsNull()) });
    const direct = rows.filter(({ trigger }) => isCalledByModel(trigger));
    await this.removeAll(
      tx,
      direct.filter(({ toolId }) => !known.has(toolId as number)),
    );
    const connected = new Set(direct.map(({ toolId }) => toolId));
    const added = [...new Set(toolIds)].filter((toolId) => !connected.has(toolId));
    const plain = {
      agentId,
      builtIn: null,
      skillId: null,
      trigger: DURING_CONVERSATION,
      parameters: {},
      approval: null,
      states: null,
    };
    await this.table.insert(
      tx,
      added.map((toolId) => this.seal({ ...plain, toolId, access: 'ALWAYS_ON' })),
    );
    if (added.length > 0) await this.agents.noteRewired(tx, [agentId]);
    return added;
  }

  remove(ctx: Context, id: number): Promise<void> {
    return this.cache.edit(ctx, async (tx) => {
      const connection = await this.get(tx, id);
      requireRevision('connection', connection.revision, tx);
      await this.removeAll(tx, [connection]);
    });
  }

  async removeAll(tx: Context, connections: Pick<Connection, 'id' | 'agentId'>[]): Promise<void> {
    await this.table.delete(tx, { id: Any(connections.map(({ id }) => id)) });
    await this.agents.noteRewired(
      tx,
      connections.map(({ agentId }) => agentId),
    );
  }

  /** Finds the agents, skills and tools that these connections would join. */
  async findEnds(
    ctx: Context,
    all: Pick<ConnectionInput, 'agentId' | 'skillId' | 'toolId'>[],
  ): Promise<Known> {
    const agents = await this.agents.findByIds(
      ctx,
      all.flatMap(({ agentId }) => agentId ?? []),
    );
    const skills = await this.skills.findByIds(
      ctx,
      all.flatMap(({ skillId }) => skillId ?? []),
    );
    return {
      agentIds: new Set(agents.map(({ id }) => id)),
      skillIds: new Set(skills.map(({ id }) => id)),
      tools: await this.tools.mapByIds(
        ctx,
        all.flatMap(({ toolId }) => toolId ?? []),
      ),
    };
  }

  private async refuseTwin(tx: Context, id: number | undefined, fields: ConnectionFields): Promise<void> {
    const { agentId, toolId, builtIn, skillId } = fields;
    const ends = {
      toolId: toolId ?? undefined,
      builtIn: builtIn ?? undefined,
      skillId: skillId ?? undefined,
    };
    const twin = (await this.findOf(tx, agentId, [ends])).find(
      (other) => other.id !== id && hasSameOptions(other, fields),
    );
    if (!twin) return;
    const message = `The agent already has this ${skillId ? 'skill' : 'tool'} with the same settings, as connection ${twin.id}`;
    throw new DomainError('conflict', message, { reason: 'duplicate' });
  }

  private seal({
    agentId,
    toolId,
    builtIn,
    skillId,
    trigger,
    parameters,
    approval,
    access,
    states,
  }: ConnectionFields): Partial<ConnectionEntity> {
    return {
      agentId,
      toolId,
      builtIn,
      skillId,
      trigger,
      approval,
      access,
      states,
      parameters: this.cipher.seal(parameters),
    };
  }

  private open(row: ConnectionEntity): Connection {
    return { ...row, parameters: this.cipher.open(row.parameters) };
  }
}
