import { Injectable } from '@nestjs/common';
import { ModulesService } from '../../catalog/code-modules/modules.service.js';
import { CredentialsService } from '../../catalog/credentials/credentials.service.js';
import { credentialIdOf, type McpServer } from '../../catalog/mcp-servers/mcp-server.js';
import { McpServersService } from '../../catalog/mcp-servers/mcp-servers.service.js';
import type { Tool } from '../../catalog/tools/tool.js';
import { ToolsService } from '../../catalog/tools/tools.service.js';
import { Conversations } from '../../conversations/conversations.service.js';
import { requestNested } from '../../conversations/request-nested.js';
import type { Program } from '../../platform/sandbox/types.js';
import type { Call } from '../executor.js';
import { RequiredGrants } from '../required-grants.js';

const WORDS = ['user_storage', 'knowledge_vdb'] as const;
const wordsOf = new WeakMap<Program, string[]>();

interface Used {
  tool: Tool;
  code?: Program | null;
  server?: McpServer;
}

/** Answers questions about the tools that a function may call, however indirectly. */
@Injectable()
export class UsedTools {
  private readonly reached = new WeakMap<Call, Promise<Used[]>>();

  constructor(
    private readonly tools: ToolsService,
    private readonly modules: ModulesService,
    private readonly mcpServers: McpServersService,
    private readonly credentials: CredentialsService,
    private readonly conversations: Conversations,
    private readonly grants: RequiredGrants,
  ) {}

  /** Returns everything that decides what the used tools do, so that an approval is bound to them too. */
  async identify(call: Call): Promise<unknown[]> {
    const { ctx, request } = call;
    const used = await this.reach(call);
    const conversation = used.length > 0 ? await this.conversations.findOf(ctx, request.origin) : undefined;
    return used.map(({ tool, code, server }) => {
      const { callName, credentialId, responseFilter, usesToolIds, definition } = tool;
      const { bound, supplied = [] } = requestNested(request, '', tool, undefined, conversation);
      const variables = supplied.filter(({ name }) =>
        definition.environment.some((own) => own.name === name),
      );
      return [
        callName,
        credentialId,
        responseFilter,
        usesToolIds,
        definition,
        bound,
        variables,
        code?.key,
        code?.lock,
        ...(server ? [server.url, server.headers, server.credentialId] : []),
      ];
    });
  }

  /** Throws unless the user has every grant that the used tools need. */
  async requireGrants(call: Call): Promise<void> {
    const swaps = call.request.credentials;
    for (const { tool, server } of await this.reach(call)) {
      const credentialId = credentialIdOf(tool, server);
      if (credentialId === null || swaps?.[credentialId]) continue;
      const credential = await this.credentials.get(call.ctx, credentialId);
      if (credential.signIn.perUser) await this.grants.require(call, credential);
    }
  }

  /** Whether the text `user_storage` occurs in the function's own code or in that of a used tool. */
  async mayUseUserStorage(call: Call, own: Program): Promise<boolean> {
    return [own, ...(await this.reach(call)).map(({ code }) => code)].some((code) =>
      names(code, 'user_storage'),
    );
  }

  /** One call asks up to three questions, and each must see the same tools. */
  private reach(call: Call): Promise<Used[]> {
    if (!this.reached.has(call)) this.reached.set(call, this.findUsed(call));
    return this.reached.get(call) as Promise<Used[]>;
  }

  private async findUsed({ ctx, request }: Call): Promise<Used[]> {
    const ids = new Set(request.tool.usesToolIds);
    const addKnowledge = async (code?: Program | null): Promise<void> => {
      if (request.origin.isSample || !names(code, 'knowledge_vdb')) return;
      const id = (await this.conversations.findOf(ctx, request.origin))?.agent.knowledgeToolId;
      if (id) ids.add(id);
    };
    if (request.origin.agent)
      await addKnowledge(await this.modules.getServing(ctx, request.tool.definition.moduleId as number));
    const reached = [];
    // Iterating over a Set also visits the ids that are added meanwhile, which finds the indirect uses.
    for (const id of ids) {
      for (const tool of await this.tools.getAll(ctx, [id])) {
        const { moduleId, mcpServerId } = tool.definition;
        const code = moduleId ? await this.modules.getServing(ctx, moduleId) : undefined;
        reached.push({
          tool,
          code,
          server: mcpServerId ? await this.mcpServers.get(ctx, mcpServerId) : undefined,
        });
        await addKnowledge(code);
        for (const used of tool.usesToolIds) ids.add(used);
      }
    }
    return reached;
  }
}

function names(code: Program | null | undefined, word: (typeof WORDS)[number]): boolean {
  if (!code) return false;
  if (!wordsOf.has(code))
    wordsOf.set(
      code,
      WORDS.filter((each) => code.files.some(({ content }) => content.includes(each))),
    );
  return wordsOf.get(code)?.includes(word) ?? false;
}
