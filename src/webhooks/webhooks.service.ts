import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { AgentsService } from '../catalog/agents/agents.service.js';
import { ToolsService } from '../catalog/tools/tools.service.js';
import { applyChanges, type Changes } from '../common/changes.js';
import { isSameJson } from '../common/json.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { CatalogTable, type Slot } from '../platform/database/catalog-table.js';
import { Database } from '../platform/database/database.js';
import { mapPage, type Page, type PageRequest } from '../platform/database/paging.js';
import { requireRevision, type Revised } from '../platform/database/revision.js';
import { DomainError, InvalidError } from '../platform/errors/errors.js';
import { Cipher } from '../platform/secrets/cipher.js';
import { WebhookEntity } from './webhook.entity.js';

type Fields = Pick<Webhook, 'url' | 'events' | 'toolIds' | 'agentIds'>;
export type Webhook = Omit<WebhookEntity, 'url' | 'secret'> & { url: string; secret: string };

export const MAX_WEBHOOKS = 20;
export const SECRET_PREFIX = 'whsec_';

const NO_FIELDS: Fields = { url: '', events: [], toolIds: [], agentIds: [] };

@Injectable()
export class WebhooksService {
  private readonly table: CatalogTable<WebhookEntity>;

  constructor(
    db: Database,
    private readonly cache: CatalogCache,
    private readonly cipher: Cipher,
    private readonly tools: ToolsService,
    private readonly agents: AgentsService,
  ) {
    this.table = new CatalogTable(db, WebhookEntity, 'webhook');
  }

  async get(ctx: Context, id: number): Promise<Webhook> {
    return this.open(await this.table.get(ctx, id));
  }

  async findByIds(ctx: Context, ids: number[]): Promise<Webhook[]> {
    return (await this.table.findByIds(ctx, ids)).map((row) => this.open(row));
  }

  async list(ctx: Context, page: PageRequest): Promise<Page<Webhook>> {
    return mapPage(await this.table.page(ctx, page), (row) => this.open(row));
  }

  /** Creates a webhook, or updates the one with that id. With a slot, a deleted one returns, under a new secret. */
  save(
    ctx: Context,
    id: number | undefined,
    input: Changes<Fields> & Revised,
    slot?: Slot,
  ): Promise<Webhook> {
    return this.cache.edit(ctx, async (tx) => {
      const current = id === undefined ? undefined : await this.get(tx, id);
      if (current) requireRevision('webhook', current.revision, tx, input);
      else if ((await this.table.find(tx)).length >= MAX_WEBHOOKS)
        throw new DomainError('conflict', `An account may have ${MAX_WEBHOOKS} webhooks. Delete one first`);
      const given = applyChanges(NO_FIELDS, current, input);
      // What a revert puts back may name tools and agents that have gone since, as a stored webhook may.
      const fields = await this.check(tx, given, slot ? given : current);
      if (current && isSameJson(current, { ...current, ...fields })) return current;
      const secret = current?.secret ?? SECRET_PREFIX + randomBytes(32).toString('base64');
      const row = { ...fields, url: this.cipher.seal(fields.url), secret: this.cipher.seal(secret) };
      return this.open(await this.table.save(tx, id, row, slot));
    });
  }

  /** Its deliveries are sent no more, and upkeep removes them. */
  remove(ctx: Context, id: number): Promise<void> {
    return this.cache.edit(ctx, async (tx) => {
      requireRevision('webhook', (await this.table.get(tx, id)).revision, tx);
      await this.table.delete(tx, { id });
    });
  }

  private async check(
    tx: Context,
    { url, events, toolIds, agentIds }: Fields,
    current = NO_FIELDS,
  ): Promise<Fields> {
    if (!/^https?:\/\/\S+$/i.test(url.trim()) || !URL.canParse(url))
      throw InvalidError.at(['url'], 'url must be an http or https URL');
    if (events.length === 0) throw InvalidError.at(['events'], 'events must name at least one event');
    for (const [index, id] of toolIds.entries())
      if (!current.toolIds.includes(id)) await this.tools.getReferenced(tx, id, ['toolIds', index]);
    for (const [index, id] of agentIds.entries())
      if (!current.agentIds.includes(id)) await this.agents.getReferenced(tx, id, ['agentIds', index]);
    return {
      url: url.trim(),
      events: [...new Set(events)],
      toolIds: [...new Set(toolIds)],
      agentIds: [...new Set(agentIds)],
    };
  }

  private open(row: WebhookEntity): Webhook {
    return { ...row, url: this.cipher.open(row.url), secret: this.cipher.open(row.secret) };
  }
}
