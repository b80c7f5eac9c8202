import { Injectable } from '@nestjs/common';
import { AgentsService } from '../catalog/agents/agents.service.js';
import {
  buildConnection,
  type ConnectionInput,
  hasSameOptions,
} from '../catalog/connections/build-connection.js';
import type { Access, Connection, ConnectionFields } from '../catalog/connections/connection.js';
import { ConnectionsService } from '../catalog/connections/connections.service.js';
import { WiringsService } from '../catalog/connections/wirings.service.js';
import { SkillsService } from '../catalog/skills/skills.service.js';
import { callNameOf } from '../catalog/tools/attachment.js';
import type { Tool } from '../catalog/tools/tool.js';
import { ToolsService } from '../catalog/tools/tools.service.js';
import { isCalledByModel } from '../catalog/tools/trigger.js';
import { groupBy } from '../common/lists.js';
import { type Issue, under } from '../common/issue.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { DomainError, InvalidError, refuseIfAny, summarize } from '../platform/errors/errors.js';
import { WiringChecks } from './wiring-checks.js';

// Connections with the same two ends are compared in pairs, so this keeps a batch's time linear.
export const MAX_WITH_SAME_ENDS = 20;

/** Creates many connections in one edit, and checks each agent once. */
@Injectable()
export class ConnectionBatches {
  constructor(
    private readonly cache: CatalogCache,
    private readonly agents: AgentsService,
    private readonly tools: ToolsService,
    private readonly skills: SkillsService,
    private readonly connections: ConnectionsService,
    private readonly wirings: WiringsService,
    private readonly checks: WiringChecks,
  ) {}

  create(ctx: Context, inputs: ConnectionInput[]): Promise<Connection[]> {
    return this.cache.edit(ctx, async (tx) => {
      const entries = await this.buildAll(tx, inputs);
      await this.refuseTwins(tx, entries);
      const created = await this.connections.insertAll(tx, entries);
      const issues = await this.checks.inspectNew(tx, created);
      refuseIfAny(created.flatMap(({ id }, index) => atEntry(index, issues.get(id) ?? [])));
      return created;
    });
  }

  /** Gives the agent's model those of the tools that it lacks. What a person set for the others stays. */
  async connectMissing(tx: Context, agentId: string, tools: Tool[], access?: Access | null): Promise<void> {
    const entries = tools.map(({ id }) => ({ toolId: id, builtIn: null }));
    const { attachments } = await this.wirings.getPart(tx, agentId, { entries });
    const offered = new Set(
      attachments.filter(({ trigger }) => isCalledByModel(trigger)).map(({ target }) => callNameOf(target)),
    );
    const missing = tools.filter(({ callName }) => !offered.has(callName));
    await this.create(
      tx,
      missing.map(({ id }) => ({ agentId, toolId: id, access })),
    );
  }

  private async buildAll(tx: Context, inputs: ConnectionInput[]): Promise<ConnectionFields[]> {
    const known = await this.connections.findEnds(tx, inputs);
    const issues: Issue[] = [];
    const entries = inputs.flatMap((input, index) => {
      try {
        return buildConnection(input, known);
      } catch (error) {
        if (!(error instanceof InvalidError)) throw error;
        issues.push(...atEntry(index, error.issues));
        return [];
      }
    });
    refuseIfAny(issues);
    return entries;
  }

  private async refuseTwins(tx: Context, entries: ConnectionFields[]): Promise<void> {
    const stored = groupBy(await this.connections.findAlike(tx, entries), keyOfEnds);
    const given = groupBy(
      entries.map((entry, index) => ({ ...entry, index })),
      keyOfEnds,
    );
    const issues = [...given].flatMap(([key, alike]) =>
      alike.flatMap((entry, position) => {
        const noun = entry.skillId ? 'skill' : 'tool';
        const refusal = (message: string, code: string): Issue[] =>
          atEntry(entry.index, [{ path: [], message, code }]);
        if (position >= MAX_WITH_SAME_ENDS) {
          const message = `A batch connects one ${noun} to one agent at most ${MAX_WITH_SAME_ENDS} times`;
          throw new InvalidError(refusal(message, 'too_many'));
        }
        const old = stored.get(key)?.find((other) => hasSameOptions(other, entry));
        const earlier = alike.slice(0, position).find((other) => hasSameOptions(other, entry));
        const twin = old ? `connection ${old.id}` : earlier && `connections[${earlier.index}]`;
        return twin
          ? refusal(`The agent already has this ${noun} with the same settings, as ${twin}`, 'duplicate')
          : [];
      }),
    );
    if (issues.length > 0)
      throw new DomainError('conflict', summarize(issues), { reason: 'duplicate', issues });
  }
}

function keyOfEnds({ agentId, toolId, builtIn, skillId }: ConnectionFields): string {
  return [agentId, toolId, builtIn, skillId].join(' ');
}

function atEntry(index: number, issues: Issue[]): Issue[] {
  const named = issues.map((issue) => ({ ...issue, message: `connections[${index}]: ${issue.message}` }));
  return under(['connections', index], named);
}
