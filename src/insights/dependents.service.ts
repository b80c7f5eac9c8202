import { Injectable } from '@nestjs/common';
import type { Agent } from '../catalog/agents/agent.js';
import { AgentsService } from '../catalog/agents/agents.service.js';
import type { Connection } from '../catalog/connections/connection.js';
import { ConnectionsService } from '../catalog/connections/connections.service.js';
import { checkWiring, findForeignStates } from '../catalog/connections/wiring.js';
import type { Skill } from '../catalog/skills/skill.js';
import { SkillsService } from '../catalog/skills/skills.service.js';
import { checkAttachment } from '../catalog/tools/attachment.js';
import type { Tool } from '../catalog/tools/tool.js';
import type { Issue } from '../common/issue.js';
import type { Context } from '../platform/auth/context.js';
import { type Dependent, DomainError, summarize } from '../platform/errors/errors.js';

/** Everything that uses some tools. */
export interface Users {
  skills: Skill[];
  /** Those to the tools themselves, and those to the skills. */
  connections: Connection[];
  agents: Agent[];
}

export function toDependents(type: string, users: { id: number | string; name: string }[]): Dependent[] {
  return users.map(({ id, name }) => ({ type, id, name }));
}

/** Finds who uses what, and refuses an edit that would break them. */
@Injectable()
export class DependentsService {
  constructor(
    private readonly agents: AgentsService,
    private readonly skills: SkillsService,
    private readonly connections: ConnectionsService,
  ) {}

  async usersOf(ctx: Context, toolIds: number[]): Promise<Users> {
    const skills = await this.skills.findUsing(ctx, toolIds);
    const connections = await this.connections.findTo(ctx, { toolIds, skillIds: skills.map(({ id }) => id) });
    return { skills, connections, agents: await this.agentsOf(ctx, connections) };
  }

  /** The agents and skills that name one of the tools themselves. */
  async ofTools(ctx: Context, toolIds: number[]): Promise<Dependent[]> {
    const agents = await this.agentsOf(ctx, await this.connections.findTo(ctx, { toolIds }));
    return [
      ...toDependents('agent', agents),
      ...toDependents('skill', await this.skills.findUsing(ctx, toolIds)),
    ];
  }

  async ofSkill(ctx: Context, skillId: number): Promise<Dependent[]> {
    return toDependents(
      'agent',
      await this.agentsOf(ctx, await this.connections.findTo(ctx, { skillIds: [skillId] })),
    );
  }

  agentsOf(ctx: Context, connections: Connection[]): Promise<Agent[]> {
    return this.agents.findByIds(ctx, [...new Set(connections.map(({ agentId }) => agentId))]);
  }

  /** Call it after writing the tools, in the same edit. It also passes on what the tools have made secret. */
  async checkUsersOf(tx: Context, tools: Tool[]): Promise<void> {
    const { skills, agents } = await this.usersOf(
      tx,
      tools.map(({ id }) => id),
    );
    for (const skill of skills) await this.skills.markSecrets(tx, skill, tools);
    const inSkills = skills.map((skill): [Dependent[], Issue[]] => [
      toDependents('skill', [skill]),
      skill.tools.flatMap(({ toolId, triggers, parameters }) => {
        const tool = tools.find(({ id }) => id === toolId);
        return tool ? checkAttachment(tool, triggers, parameters) : [];
      }),
    ]);
    refuseBroken([...inSkills, ...(await this.inspect(tx, agents))]);
  }

  /** Call it after the write, in the same edit. */
  async checkAgents(tx: Context, agents: Pick<Agent, 'id' | 'name'>[]): Promise<void> {
    refuseBroken(await this.inspect(tx, agents));
  }

  /** Call it after the write, with the agent as it was. */
  async checkWorkflowEdit(tx: Context, before: Agent): Promise<void> {
    const wiring = await this.connections.getWiring(tx, before.id);
    const inSkills = wiring.skills.map(({ skill }): [Dependent[], Issue[]] => [
      toDependents('skill', [skill]),
      findForeignStates(skill, wiring.agent)
        .filter((state) => before.workflow.states.includes(state))
        .map((state) => ({
          path: ['workflow'],
          message: `A trigger uses state "${state}"`,
          code: 'invalid_workflow',
        })),
    ]);
    refuseBroken([[toDependents('agent', [before]), checkWiring(wiring)], ...inSkills]);
  }

  private async inspect(
    tx: Context,
    agents: Pick<Agent, 'id' | 'name'>[],
  ): Promise<[Dependent[], Issue[]][]> {
    const findings: [Dependent[], Issue[]][] = [];
    for (const agent of agents) {
      findings.push([
        toDependents('agent', [agent]),
        checkWiring(await this.connections.rewire(tx, agent.id)),
      ]);
    }
    return findings;
  }
}

function refuseBroken(findings: [Dependent[], Issue[]][]): void {
  const broken = findings.filter(([, issues]) => issues.length > 0);
  if (broken.length === 0) return;
  const reasons = broken.map(([[user], issues]) => `${user?.type} "${user?.name}": ${summarize(issues)}`);
  throw new DomainError('conflict', `This change would break ${reasons.join('; and ')}`, {
    dependents: broken.flatMap(([users]) => users),
  });
}
