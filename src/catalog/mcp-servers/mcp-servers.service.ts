import { Injectable } from '@nestjs/common';
import { applyChanges, type Changes } from '../../common/changes.js';
import type { Issue } from '../../common/issue.js';
import { isSameJson } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import { CatalogCache } from '../../platform/database/catalog-cache.js';
import { CatalogTable, type Slot } from '../../platform/database/catalog-table.js';
import { Database } from '../../platform/database/database.js';
import { mapPage, type Page, type PageRequest } from '../../platform/database/paging.js';
import { requireRevision, type Revised } from '../../platform/database/revision.js';
import { refuseIfAny } from '../../platform/errors/errors.js';
import { Cipher } from '../../platform/secrets/cipher.js';
import { CredentialsService } from '../credentials/credentials.service.js';
import { McpServerEntity } from './mcp-server.entity.js';
import {
  checkAddress,
  DEFAULT_MCP_SERVER,
  isReachedAlike,
  type McpServer,
  type McpServerFields,
} from './mcp-server.js';

@Injectable()
export class McpServersService {
  private readonly table: CatalogTable<McpServerEntity>;

  constructor(
    private readonly db: Database,
    private readonly cache: CatalogCache,
    private readonly cipher: Cipher,
    private readonly credentials: CredentialsService,
  ) {
    this.table = new CatalogTable(db, McpServerEntity, 'MCP server');
  }

  get(ctx: Context, id: number): Promise<McpServer> {
    return this.cache.get(ctx, `MCP server ${id}`, async () => this.open(await this.table.get(ctx, id)));
  }

  async getReferenced(ctx: Context, id: number, path: Issue['path']): Promise<McpServer> {
    return this.open(await this.table.getReferenced(ctx, id, path));
  }

  async findByIds(ctx: Context, ids: number[]): Promise<McpServer[]> {
    return (await this.table.findByIds(ctx, ids)).map((row) => this.open(row));
  }

  async findUsingCredential(ctx: Context, credentialId: number): Promise<McpServer[]> {
    return (await this.table.find(ctx, { credentialId })).map((row) => this.open(row));
  }

  async list(ctx: Context, page: PageRequest): Promise<Page<McpServer>> {
    return mapPage(await this.table.page(ctx, page), (row) => this.open(row));
  }

  /** Creates a server, or updates the one with that id. It sends nothing. */
  save(
    ctx: Context,
    id: number | undefined,
    input: Changes<McpServerFields> & Revised,
    slot?: Slot,
  ): Promise<McpServer> {
    return this.cache.edit(ctx, async (tx) => {
      const current = id === undefined ? undefined : await this.get(tx, id);
      if (current) requireRevision('MCP server', current.revision, tx, input);
      const fields = applyChanges(DEFAULT_MCP_SERVER, current, {
        ...input,
        url: input.url?.trim(),
        headers: input.headers && input.headers.map(({ key, value }) => ({ key, value })),
      });
      refuseIfAny(checkAddress(fields));
      if (input.credentialId) await this.credentials.getReferenced(tx, input.credentialId, ['credentialId']);
      if (current && isSameJson(current, { ...current, ...fields })) return current;
      // The last check's failure says nothing about a new address or sign-in.
      if (current && !isReachedAlike(current, fields))
        await this.db.query(tx, 'UPDATE mcp_checks SET error = NULL WHERE mcp_server_id = $1', [id]);
      const { name, credentialId, ...address } = fields;
      return this.open(
        await this.table.save(tx, id, { name, credentialId, address: this.cipher.seal(address) }, slot),
      );
    });
  }

  remove(tx: Context, id: number): Promise<void> {
    return this.table.delete(tx, { id });
  }

  private open({
    id,
    name,
    address,
    credentialId,
    revision,
    createdAt,
    updatedAt,
  }: McpServerEntity): McpServer {
    return { id, name, ...this.cipher.open(address), credentialId, revision, createdAt, updatedAt };
  }
}
