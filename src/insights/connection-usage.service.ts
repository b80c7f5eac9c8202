import { Injectable } from '@nestjs/common';
import type { Agent } from '../catalog/agents/agent.js';
import { AgentsService } from '../catalog/agents/agents.service.js';
import type { Connection } from '../catalog/connections/connection.js';
import { ConnectionsService } from '../catalog/connections/connections.service.js';
import { findForeignStates, findMissingVariables } from '../catalog/connections/wiring.js';
import { WiringsService } from '../catalog/connections/wirings.service.js';
import type { Skill, SkillTool } from '../catalog/skills/skill.js';
import { SkillsService } from '../catalog/skills/skills.service.js';
import type { Target } from '../catalog/tools/attachment.js';
import { BUILT_IN_NAMES, BUILT_INS, type BuiltIn, type BuiltInName } from '../catalog/tools/built-ins.js';
import { toCallable } from '../catalog/tools/callable.js';
import type { Tool } from '../catalog/tools/tool.js';
import { ToolsService } from '../catalog/tools/tools.service.js';
import { isCalledByModel } from '../catalog/tools/trigger.js';
import { guidesFor } from '../conversations/menu.js';
import type { Context } from '../platform/auth/context.js';
import { RunCountsService, sumBy, type Usage } from '../run-store/run-counts.service.js';
import { DependentsService } from './dependents.service.js';
import type { AgentName } from './tool-usage.service.js';

export type UsedConnection = Connection & {
  agent: AgentName;
  target: Target | Skill;
  usage: Usage;
  warnings: string[];
};

export type UsedSkill = Omit<Skill, 'tools'> & {
  tools: (SkillTool & { target: Target; usage: Usage })[];
  agents: (AgentName &
    Pick<Connection, 'access' | 'states' | 'approval' | 'revision'> & { connectionId: number })[];
  warnings: string[];
};

export type UsedBuiltIn = BuiltIn & { name: BuiltInName; enabledFor: AgentName[] };

/** Connections, skills and built-ins together with what they join, and how much that runs. */
@Injectable()
export class ConnectionUsageService {
  constructor(
    private readonly agents: AgentsService,
    private readonly tools: ToolsService,
    private readonly skills: SkillsService,
    private readonly connections: ConnectionsService,
    private readonly wirings: WiringsService,
    private readonly dependents: DependentsService,
    private readonly counts: RunCountsService,
  ) {}

  async describeConnections(ctx: Context, connections: Connection[]): Promise<UsedConnection[]> {
    const agents = await this.dependents.agentsOf(ctx, connections);
    const skills = await this.skills.findByIds(
      ctx,
      connections.flatMap(({ skillId }) => skillId ?? []),
    );
    const targetOf = await this.targets(ctx, [...connections, ...skills.flatMap(({ tools }) => tools)]);
    const counts = await this.counts.count(ctx, { connectionIds: connections.map(({ id }) => id) });
    const usageOf = sumBy(counts, ({ connectionId }) => connectionId);
    const agentsById = new Map(agents.map((agent) => [agent.id, agent]));
    const skillsById = new Map(skills.map((skill) => [skill.id, skill]));

    return connections.flatMap((connection) => {
      const agent = agentsById.get(connection.agentId);
      const skill = skillsById.get(connection.skillId ?? 0);
      const target = skill ?? targetOf(connection);
      // Either end may have been deleted since the connection was read.
      if (!agent || !target) return [];
      const targets = (skill?.tools ?? [connection]).flatMap((entry) => targetOf(entry) ?? []);
      const warnings = [...findInactive(targets), ...findLacks(agent, targets, skill)];
      return { ...connection, agent, target, usage: usageOf(connection.id), warnings };
    });
  }

  async describeSkills(ctx: Context, skills: Skill[]): Promise<UsedSkill[]> {
    const connections = await this.connections.findTo(ctx, { skillIds: skills.map(({ id }) => id) });
    const agents = await this.dependents.agentsOf(ctx, connections);
    const targetOf = await this.targets(
      ctx,
      skills.flatMap(({ tools }) => tools),
    );
    const counts = await this.counts.count(ctx, { connectionIds: connections.map(({ id }) => id) });

    return skills.map((skill) => {
      const own = connections.filter(({ skillId }) => skillId === skill.id);
      const ownCounts = counts.filter(({ connectionId }) => own.some(({ id }) => id === connectionId));
      const usageOf = sumBy<number | string | null>(ownCounts, ({ toolId, builtIn }) => toolId || builtIn);
      const tools = skill.tools.flatMap((entry) => {
        const target = targetOf(entry);
        return target ? { ...entry, target, usage: usageOf(entry.toolId ?? entry.builtIn) } : [];
      });
      const targets = tools.map(({ target }) => target);
      const lacks = agents
        .filter((agent) => own.some(({ agentId }) => agentId === agent.id))
        .flatMap((agent) => findLacks(agent, targets, skill).map((lack) => `${agent.name}: ${lack}`));
      return {
        ...skill,
        tools,
        agents: own.map(({ id: connectionId, agentId: id, access, states, approval, revision }) => {
          const name = agents.find((agent) => agent.id === id)?.name ?? '';
          return { id, name, connectionId, revision, access, states, approval };
        }),
        warnings: [...findInactive(targets), ...lacks],
      };
    });
  }

  async listBuiltIns(ctx: Context): Promise<UsedBuiltIn[]> {
    const builtInsOf = async ({ id }: Agent): Promise<(BuiltInName | null)[]> => {
      const wiring = await this.wirings.get(ctx, id);
      const connected = wiring.attachments.map(({ target }) => (typeof target === 'string' ? target : null));
      return [...connected, ...guidesFor(wiring.rows.connections, wiring)];
    };
    const agents = await this.agents.findAll(ctx);
    const enabled: { id: string; name: string; builtIns: (BuiltInName | null)[] }[] = [];
    for (const agent of agents)
      enabled.push({ id: agent.id, name: agent.name, builtIns: await builtInsOf(agent) });
    return BUILT_IN_NAMES.map((name) => ({
      name,
      ...BUILT_INS[name],
      enabledFor: enabled
        .filter(({ builtIns }) => builtIns.includes(name))
        .map(({ builtIns, ...agent }) => agent),
    }));
  }

  /** The agent with the tools that its model gets through connections of their own. */
  async customToolsOf(ctx: Context, agentId: string): Promise<{ agent: Agent; tools: Tool[] }> {
    const { agent, attachments } = await this.wirings.get(ctx, agentId);
    const direct = attachments.filter(({ skill, trigger }) => !skill && isCalledByModel(trigger));
    return {
      agent,
      tools: [...new Set(direct.flatMap(({ target }) => (typeof target === 'string' ? [] : target)))],
    };
  }

  private async targets(
    ctx: Context,
    entries: Pick<SkillTool, 'toolId'>[],
  ): Promise<(entry: Pick<SkillTool, 'toolId' | 'builtIn'>) => Target | undefined> {
    const tools = await this.tools.mapByIds(
      ctx,
      entries.flatMap(({ toolId }) => toolId ?? []),
    );
    return ({ toolId, builtIn }) => builtIn ?? tools.get(toolId ?? 0);
  }
}

function findInactive(targets: Target[]): string[] {
  return targets
    .map(toCallable)
    .filter(({ status }) => status !== 'ACTIVE')
    .map(({ name, status }) => `${name} is ${status.toLowerCase()}, so it is neither offered nor run.`);
}

function findLacks(agent: Agent, targets: Target[], skill?: Skill): string[] {
  const states = skill ? findForeignStates(skill, agent) : [];
  return [
    ...findMissingVariables(targets, agent),
    ...states.map((state) => `A trigger of the skill uses state "${state}", which the agent lacks.`),
  ];
}
