import { Module } from '@nestjs/common';
import { UsersModule } from '../users/users.module.js';
import { AgentModel } from './agent-model.js';
import { Conversations } from './conversations.service.js';
import { MessageStore } from './message-store.js';
import { SessionEvents } from './session-events.js';
import { SessionStore } from './session-store.js';
import { SessionTokens } from './session-tokens.js';

const PROVIDERS = [SessionStore, SessionTokens, MessageStore, Conversations, SessionEvents, AgentModel];

/** What a session holds and offers. */
@Module({ imports: [UsersModule], providers: PROVIDERS, exports: [UsersModule, ...PROVIDERS] })
export class ConversationsModule {}
