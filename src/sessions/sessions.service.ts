import { Injectable } from '@nestjs/common';
import { ConnectionsService } from '../catalog/connections/connections.service.js';
import { CredentialsService } from '../catalog/credentials/credentials.service.js';
import { applyChanges, type Changes } from '../common/changes.js';
import type { JsonObject } from '../common/json.js';
import type { Context } from '../platform/auth/context.js';
import type { Revised } from '../platform/database/revision.js';
import { DomainError, InvalidError, NotFoundError } from '../platform/errors/errors.js';
import { requireLogged } from '../runs/runner.js';
import { Conversation } from '../conversations/conversation.js';
import { type FormatName, FORMATS, readCalls } from './formats/formats.js';
import { type CallsOutcome, ModelCalls } from './model-calls.js';
import { type EventOutcome, type SessionEvent, SessionEvents } from '../conversations/session-events.js';
import { SessionEndedError, SessionStore } from '../conversations/session-store.js';
import { NO_DATA, type Session, type SessionData } from '../conversations/session.js';

export type InSession = Conversation & { session: Session };

export const MAX_CALLS_A_BATCH = 64;

@Injectable()
export class SessionsService {
  constructor(
    private readonly store: SessionStore,
    private readonly connections: ConnectionsService,
    private readonly credentials: CredentialsService,
    private readonly events: SessionEvents,
    private readonly calls: ModelCalls,
  ) {}

  /** An agent with no session. */
  async reach(ctx: Context, agentId: string): Promise<Conversation> {
    if (ctx.key.agentId !== null && ctx.key.agentId !== agentId) {
      throw new DomainError('forbidden', 'This key is tied to another agent');
    }
    return new Conversation(ctx, await this.connections.getWiring(ctx, agentId));
  }

  async start(ctx: Context, agentId: string, input: Changes<SessionData>): Promise<EventOutcome> {
    const stateless = await this.reach(ctx, agentId).catch((error: unknown) => {
      throw error instanceof NotFoundError ? InvalidError.reference(['agentId'], 'agent', agentId) : error;
    });
    await this.checkCredentials(ctx, input);
    const session = await this.store.create(
      ctx,
      agentId,
      stateless.position.state,
      applyChanges(NO_DATA, undefined, input),
    );
    return { session, runs: await this.events.start(stateless.with(session)) };
  }

  /** A session, ended or not. */
  async read(ctx: Context, id: string): Promise<InSession> {
    const session = await this.store.get(ctx, id);
    return new Conversation(
      ctx,
      await this.connections.getWiring(ctx, session.agentId),
      session,
    ) as InSession;
  }

  /** A session that may still be used. */
  async resume(ctx: Context, id: string): Promise<InSession> {
    const conversation = await this.read(ctx, id);
    if (conversation.session.status === 'ENDED') throw new SessionEndedError(id);
    await this.store.touch(conversation.session);
    return conversation;
  }

  async update(ctx: Context, id: string, changes: Changes<SessionData> & Revised): Promise<InSession> {
    await this.resume(ctx, id);
    await this.checkCredentials(ctx, changes);
    await this.store.changeData(ctx, id, changes);
    return this.read(ctx, id);
  }

  async report(ctx: Context, id: string, event: SessionEvent): Promise<EventOutcome> {
    const conversation = await this.resume(ctx, id);
    const { session, runs } = await this.events.report(conversation, conversation.session, event);
    return { session: conversation.with(session).session as Session, runs };
  }

  async listTools(
    ctx: Context,
    id: string,
    name: FormatName,
  ): Promise<{ instructions: string; tools: JsonObject[] }> {
    const conversation = await this.resume(ctx, id);
    return {
      instructions: conversation.instructions,
      tools: FORMATS[name].toTools(conversation.toolsFor(name)),
    };
  }

  async call(
    ctx: Context,
    id: string,
    name: FormatName,
    items: JsonObject[],
  ): Promise<CallsOutcome & { messages: JsonObject[] }> {
    const format = FORMATS[name];
    const calls = readCalls(name, items);
    if (calls.length > MAX_CALLS_A_BATCH) {
      throw InvalidError.at(
        ['calls'],
        `calls holds ${calls.length} tool calls, and a batch is limited to ${MAX_CALLS_A_BATCH}`,
      );
    }
    const outcome = await this.calls.answer(await this.resume(ctx, id), calls);
    requireLogged(outcome.runs);
    return { ...outcome, messages: format.toMessages(outcome.answers) };
  }

  private async checkCredentials(ctx: Context, { credentials }: Changes<SessionData>): Promise<void> {
    for (const [key, other] of Object.entries(credentials ?? {})) {
      const path = ['credentials', key];
      if (!/^[1-9]\d{0,8}$/.test(key)) throw InvalidError.reference(path, 'credential', key);
      for (const id of [Number(key), other]) await this.credentials.getReferenced(ctx, id, path);
    }
  }
}
