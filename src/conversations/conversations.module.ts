import { Module } from '@nestjs/common';
import { RunStoreModule } from '../run-store/run-store.module.js';
import { AgentModel } from './agent-model.js';
import { Conversations } from './conversations.service.js';
import { MessageStore } from './message-store.js';
import { SessionEvents } from './session-events.js';
import { SessionStore } from './session-store.js';

const PROVIDERS = [SessionStore, MessageStore, Conversations, SessionEvents, AgentModel];

/** What a session holds and offers. */
@Module({ imports: [RunStoreModule], providers: PROVIDERS, exports: [RunStoreModule, ...PROVIDERS] })
export class ConversationsModule {}
