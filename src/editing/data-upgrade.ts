import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { LessThan } from 'typeorm';
import { AgentsService } from '../catalog/agents/agents.service.js';
import { SkillsService } from '../catalog/skills/skills.service.js';
import { markSecrets } from '../catalog/tools/mark-secrets.js';
import type { Tool } from '../catalog/tools/tool.js';
import { ToolsService } from '../catalog/tools/tools.service.js';
import { AccountEntity, DATA_VERSION } from '../platform/auth/account.entity.js';
import { ApiKeysService } from '../platform/auth/api-keys.service.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { Database } from '../platform/database/database.js';
import { looksSecret, type StoredVariable } from '../platform/secrets/variables.js';
import { kindOf } from '../tool-kinds/registry.js';
import { WiringChecks } from './wiring-checks.js';

// Under these names a variable was a secret by default in version 1, so a readable one is so on purpose.
const SECRET_IN_VERSION_1 = /token|key|secret|password|credential/i;
const PAGE = 500;

/** Brings encrypted data up to date, which a migration cannot do, since it runs before the key is known. */
@Injectable()
export class DataUpgrade implements OnApplicationBootstrap {
  constructor(
    private readonly db: Database,
    private readonly cache: CatalogCache,
    private readonly keys: ApiKeysService,
    private readonly tools: ToolsService,
    private readonly skills: SkillsService,
    private readonly agents: AgentsService,
    private readonly checks: WiringChecks,
  ) {}

  /** Nest calls it before the service listens. Each step is safe to repeat, so replicas may start together. */
  async onApplicationBootstrap(): Promise<void> {
    const accounts = this.db.table({}, AccountEntity);
    for (const { id } of await accounts.findBy({ dataVersion: LessThan(DATA_VERSION) })) {
      const ctx = await this.keys.actAsService(id);
      await this.markTools(ctx);
      await this.markAgents(ctx);
      await accounts.update({ id }, { dataVersion: DATA_VERSION });
    }
  }

  private async markTools(ctx: Context): Promise<void> {
    for (let afterId: number | undefined = 0; afterId !== undefined;) {
      afterId = await this.cache.edit(ctx, async (tx): Promise<number | undefined> => {
        const marked: Tool[] = [];
        for (const tool of await this.tools.find(tx, {}, afterId, PAGE)) {
          const environment = tool.definition.environment.map((variable) =>
            isNewlySecret(variable) ? { ...variable, secret: true } : variable,
          );
          const places = kindOf(tool.definition).secretPlaces(tool.definition);
          const definition = markSecrets({ ...tool.definition, environment }, places, tool.definition);
          marked.push(await this.tools.update(tx, tool, { ...tool, imported: undefined, definition }));
        }
        const toolIds = marked.map(({ id }) => id);
        for (const skill of await this.skills.findUsing(tx, toolIds))
          await this.skills.markSecrets(tx, skill, marked);
        return toolIds.at(-1);
      });
    }
  }

  private async markAgents(ctx: Context): Promise<void> {
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await this.agents.list(ctx, { cursor });
      for (const { id } of page.results) {
        await this.cache.edit(ctx, async (tx) => {
          const agent = await this.checks.markAllSecrets(tx, id);
          const names = agent.environment.filter(isNewlySecret).map(({ name }) => name);
          await this.agents.markSecret(tx, agent, names);
        });
      }
      cursor = page.nextCursor;
    }
  }
}

function isNewlySecret({ name, value, secret }: StoredVariable): boolean {
  return !secret && !SECRET_IN_VERSION_1.test(name) && looksSecret(name, value);
}
