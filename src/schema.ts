import { FirstSchema1798675200000 } from '../migrations/1798675200000-first-schema.js';
import { Revisions1798761600000 } from '../migrations/1798761600000-revisions.js';
import { AgentEntity } from './catalog/agents/agent.entity.js';
import { ModuleEntity } from './catalog/code-modules/module.entity.js';
import { ConnectionEntity } from './catalog/connections/connection.entity.js';
import { CredentialEntity } from './catalog/credentials/credential.entity.js';
import { SkillEntity } from './catalog/skills/skill.entity.js';
import { ToolEntity } from './catalog/tools/tool.entity.js';
import { AccountEntity } from './platform/auth/account.entity.js';
import { ApiKeyEntity } from './platform/auth/api-key.entity.js';
import { IdempotencyKeyEntity } from './platform/auth/idempotency-key.entity.js';
import type { Schema } from './platform/database/connect.js';
import { LeaseEntity } from './platform/database/lease.entity.js';
import { InstallationEntity } from './platform/secrets/installation.entity.js';
import { RunClaimEntity } from './run-store/run-claim.entity.js';
import { RunCountEntity } from './run-store/run-count.entity.js';
import { RunEntity } from './run-store/run.entity.js';
import { MessageEntity } from './conversations/message.entity.js';
import { SessionEntity } from './conversations/session.entity.js';

/** Every table, each after those that it refers to. */
export const ENTITIES = [
  InstallationEntity,
  AccountEntity,
  CredentialEntity,
  ModuleEntity,
  ToolEntity,
  SkillEntity,
  AgentEntity,
  ConnectionEntity,
  ApiKeyEntity,
  SessionEntity,
  MessageEntity,
  RunClaimEntity,
  RunEntity,
  RunCountEntity,
  IdempotencyKeyEntity,
  LeaseEntity,
];

export const SCHEMA: Schema = {
  entities: ENTITIES,
  migrations: [FirstSchema1798675200000, Revisions1798761600000],
};
