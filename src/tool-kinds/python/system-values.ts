import { Injectable } from '@nestjs/common';
import { transitionsFrom } from '../../catalog/agents/workflow.js';
import type { Tool } from '../../catalog/tools/tool.js';
import type { Json, JsonObject } from '../../common/json.js';
import { Leases } from '../../platform/database/leases.js';
import { SESSION_DICTS, type SystemValueName, type SystemValues } from '../../platform/sandbox/index.js';
import type { Origin } from '../../runs/job.js';
import { RunFailure } from '../run-failure.js';
import type { SystemSource } from '../../runs/tool-call.js';
import { LogsService } from '../../run-store/logs.service.js';
import { Conversation } from '../../conversations/conversation.js';
import { MessageStore } from '../../conversations/message-store.js';
import { isTooLarge, SessionStore } from '../../conversations/session-store.js';

type Loaders = { [Name in SystemValueName]?: () => SystemValues[Name] | Promise<SystemValues[Name]> };

/** Fills Python functions' system parameters from a conversation, loading only what a function asks for. */
@Injectable()
export class SessionValues {
  constructor(
    private readonly store: SessionStore,
    private readonly messageStore: MessageStore,
    private readonly leases: Leases,
    private readonly logs: LogsService,
  ) {}

  sourceFor(conversation: Conversation, tool: Tool, origin: Origin): SystemSource {
    const { session } = conversation;
    let memory: JsonObject = {};
    return {
      read: async (names, trace, signal) => {
        if (session && SESSION_DICTS.some((dict) => names.has(dict))) {
          // Held until the outcome is committed, so that no call works on dicts that another is changing.
          trace.cleanUp = await this.leases.acquire(session.id, signal);
          memory = await this.store.readMemory({}, session.id);
        }
        if (names.has('system_parameters'))
          for (const name of conversation.wiring.secretBindings)
            trace.masker.add(conversation.data.variables[name]);
        const loaders = this.loaders(conversation, tool, origin);
        const values: Record<string, unknown> = {};
        for (const name of names) values[name] = memory[name] ?? (await loaders[name]?.());
        return values;
      },
      keep: (changed, trace) => {
        if (!session || Object.keys(changed).length === 0) return;
        const next = { ...memory, ...changed };
        if (isTooLarge(session.data, next)) {
          throw new RunFailure(
            'resource_limit',
            "The function ran, but its changes were dropped: a session's state is limited to 1 MiB",
          );
        }
        trace.onSuccess = (tx) => this.store.writeMemory(tx, session.id, next);
      },
    };
  }

  private loaders(conversation: Conversation, tool: Tool, origin: Origin): Loaders {
    const { ctx, agent, session, data, position } = conversation;
    const { workflow, name, description, instructions, temperature, maxIterations, llm } = agent;
    const { state } = position;
    return {
      called_by_agent: () => origin.trigger === 'AGENT',
      system_parameters: () => ({
        tenant_id: ctx.account.id,
        agent_id: agent.id,
        session_id: session?.id ?? null,
        variables: data.variables,
      }),
      conversation_memory: async () => ({
        turns: await this.messages(conversation),
        records: await this.records(conversation),
      }),
      chat_history: () => this.messages(conversation),
      flags_config: () => ({ ...data.flags, is_first_turn: (session?.turns ?? 0) <= 1, flags: data.flags }),
      turn_kind: () => (session?.isProactiveTurn ? 'proactive' : 'regular'),
      flow_config: () => workflow,
      statemachine: () =>
        workflow.states.length > 1 ? { state, transitions: transitionsFrom(workflow, state) } : null,
      env_parameters: () => visibleVariables(conversation, tool),
      data_model: () => data.dataModel,
      agent_config: () => ({
        id: agent.id,
        name,
        description,
        instructions,
        temperature,
        maxIterations,
        llm: llm && { provider: llm.provider, model: llm.model },
      }),
      agent_name: () => name,
      available_skills_dict: () =>
        Object.fromEntries(conversation.tools().map(({ target, ...offered }) => [offered.name, offered])),
      automatic_operation: () => data.automatic,
      tool_call_id: () => origin.toolCallId,
    };
  }

  private async messages({ ctx, session }: Conversation): Promise<Json[]> {
    const messages = session ? await this.messageStore.list(ctx, session.id) : [];
    return messages
      .filter(({ text }) => text)
      .map(({ role, text, proactive, createdAt }) => ({
        role,
        text,
        proactive,
        createdAt: createdAt.toISOString(),
      }));
  }

  /** The session's latest finished runs, oldest first. */
  private async records({ ctx, session }: Conversation): Promise<Json[]> {
    if (!session) return [];
    for await (const runs of this.logs.scan(ctx, { sessionId: session.id })) {
      return runs
        .filter(({ status }) => status !== 'RUNNING')
        .map(({ id, toolName, trigger, status, input = null, output = null, error = null }) => ({
          id,
          toolName,
          trigger,
          status,
          input,
          output,
          error,
        }))
        .reverse();
    }
    return [];
  }
}

/** All plain variables, and the secrets that the tool declares, which are the ones its run masks. */
function visibleVariables({ environment }: Conversation, { definition }: Tool): Record<string, string> {
  const isDeclared = (name: string): boolean =>
    definition.environment.some((own) => own.name === name && own.source === 'AGENT');
  return Object.fromEntries(
    environment.flatMap(({ name, value, secret }) =>
      value !== undefined && (!secret || isDeclared(name)) ? [[name, value]] : [],
    ),
  );
}
