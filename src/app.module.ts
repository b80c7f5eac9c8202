import type { DynamicModule } from '@nestjs/common';
import { Module } from '@nestjs/common';
import { Gate } from './api/http/gate.js';
import { Idempotency } from './api/http/idempotency.js';
import { McpServer } from './api/mcp/mcp-server.js';
import { McpController } from './api/mcp/mcp.controller.js';
import { AccountsController } from './api/rest/accounts.controller.js';
import { AgentsController } from './api/rest/agents.controller.js';
import { ApiKeysController } from './api/rest/api-keys.controller.js';
import { ConnectionsController } from './api/rest/connections.controller.js';
import { CredentialsController } from './api/rest/credentials.controller.js';
import { ImportController } from './api/rest/import.controller.js';
import { LogsController } from './api/rest/logs.controller.js';
import { ModulesController } from './api/rest/modules.controller.js';
import { OperationsController } from './api/rest/operations.controller.js';
import { RunsController } from './api/rest/runs.controller.js';
import { SessionsController } from './api/rest/sessions.controller.js';
import { SkillsController } from './api/rest/skills.controller.js';
import { ToolsController } from './api/rest/tools.controller.js';
import { AgentsService } from './catalog/agents/agents.service.js';
import { ModulePlanner } from './catalog/code-modules/module-planner.js';
import { ModulesService } from './catalog/code-modules/modules.service.js';
import { ConnectionsService } from './catalog/connections/connections.service.js';
import { CredentialsService } from './catalog/credentials/credentials.service.js';
import { OAuthTokensService } from './catalog/credentials/oauth-tokens.service.js';
import { DocumentReader } from './catalog/openapi-import/document-reader.js';
import { SkillsService } from './catalog/skills/skills.service.js';
import { ToolsService } from './catalog/tools/tools.service.js';
import { AccountsService } from './platform/auth/accounts.service.js';
import { ApiKeysService } from './platform/auth/api-keys.service.js';
import { IdempotencyService } from './platform/auth/idempotency.service.js';
import { packagePath } from './platform/config/package.js';
import { Settings } from './platform/config/settings.js';
import { CatalogCache } from './platform/database/catalog-cache.js';
import { Database } from './platform/database/database.js';
import { Leases } from './platform/database/leases.js';
import { Vacuum } from './platform/database/vacuum.js';
import { Egress } from './platform/egress/egress.js';
import { ReplyBudget } from './platform/egress/reply-budget.js';
import { ModelClient } from './platform/models/model-client.js';
import { Chores } from './platform/observe/chores.js';
import { Metrics } from './platform/observe/metrics.js';
import { Sandbox } from './platform/sandbox/index.js';
import { Cipher } from './platform/secrets/cipher.js';
import { ChatService } from './runtime/chat/chat.service.js';
import { ModelLoop } from './runtime/chat/model-loop.js';
import { DirectCalls } from './runtime/engine/direct-calls.js';
import { Engine } from './runtime/engine/engine.js';
import { HttpExecutor } from './runtime/engine/http/http-executor.js';
import { PythonExecutor } from './runtime/engine/python/python-executor.js';
import { ResultReader } from './runtime/engine/results/result-reader.js';
import { Runner } from './runtime/engine/runner.js';
import { LogUpkeep } from './runtime/logs/log-upkeep.js';
import { LogsService } from './runtime/logs/logs.service.js';
import { RunCountsService } from './runtime/logs/run-counts.service.js';
import { RunWriter } from './runtime/logs/run-writer.js';
import { AgentModel } from './runtime/sessions/agent-model.js';
import { AttachedTools } from './runtime/sessions/attached-tools.js';
import { BuiltInRunner } from './runtime/sessions/built-in-runner.js';
import { ImageReader } from './runtime/sessions/image-reader.js';
import { Invoker } from './runtime/sessions/invoker.js';
import { MessageStore } from './runtime/sessions/message-store.js';
import { ModelCalls } from './runtime/sessions/model-calls.js';
import { Navigation } from './runtime/sessions/navigation.js';
import { SessionEvents } from './runtime/sessions/session-events.js';
import { SessionStore } from './runtime/sessions/session-store.js';
import { SessionValues } from './runtime/sessions/session-values.js';
import { SessionsService } from './runtime/sessions/sessions.service.js';
import { AgentEdits } from './usage/agent-edits.service.js';
import { ConnectionUsageService } from './usage/connection-usage.service.js';
import { DataUpgrade } from './usage/data-upgrade.js';
import { DependentsService } from './usage/dependents.service.js';
import { ImportService } from './usage/import.service.js';
import { ModuleBuilds } from './usage/module-builds.js';
import { ModuleEdits } from './usage/module-edits.js';
import { ModuleTools } from './usage/module-tools.js';
import { PackageUpkeep } from './usage/package-upkeep.js';
import { RemovalService } from './usage/removal.service.js';
import { ToolEdits } from './usage/tool-edits.service.js';
import { ToolUsageService } from './usage/tool-usage.service.js';

const PLATFORM = [
  Chores,
  Metrics,
  CatalogCache,
  Leases,
  Vacuum,
  Egress,
  ReplyBudget,
  ModelClient,
  ApiKeysService,
  AccountsService,
  IdempotencyService,
];
const CATALOG = [
  CredentialsService,
  OAuthTokensService,
  ModulesService,
  ModulePlanner,
  ToolsService,
  DocumentReader,
  SkillsService,
  AgentsService,
  ConnectionsService,
];
const LOGS = [RunWriter, LogsService, RunCountsService, LogUpkeep];
const ENGINE = [ResultReader, Runner, HttpExecutor, PythonExecutor, Engine, DirectCalls];
const SESSIONS = [
  SessionStore,
  MessageStore,
  SessionValues,
  AttachedTools,
  BuiltInRunner,
  AgentModel,
  ImageReader,
  Invoker,
  SessionEvents,
  Navigation,
  ModelCalls,
  SessionsService,
  ModelLoop,
  ChatService,
];
const USAGE = [
  DataUpgrade,
  DependentsService,
  ToolEdits,
  ModuleTools,
  ModuleBuilds,
  ModuleEdits,
  PackageUpkeep,
  AgentEdits,
  RemovalService,
  ImportService,
  ToolUsageService,
  ConnectionUsageService,
];

@Module({
  providers: [
    ...PLATFORM,
    ...CATALOG,
    ...LOGS,
    ...ENGINE,
    ...SESSIONS,
    ...USAGE,
    Gate,
    Idempotency,
    McpServer,
  ],
  controllers: [
    ToolsController,
    ImportController,
    RunsController,
    LogsController,
    ModulesController,
    CredentialsController,
    SkillsController,
    AgentsController,
    ConnectionsController,
    SessionsController,
    McpController,
    ApiKeysController,
    AccountsController,
    OperationsController,
  ],
})
export class AppModule {
  /** The three arguments exist before the application does, since start-up may stop at any of them. */
  static of(settings: Settings, db: Database, cipher: Cipher): DynamicModule {
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Database, useValue: db },
      { provide: Cipher, useValue: cipher },
      { provide: Sandbox, useFactory: () => createSandbox(settings) },
    ];
    return { module: AppModule, providers };
  }
}

function createSandbox({ python, dataDir, pythonIndexUrl, pythonSandbox }: Settings): Sandbox {
  return new Sandbox({
    python,
    dataDir,
    workerDir: packagePath('python'),
    indexUrl: pythonIndexUrl,
    allowUnconfined: !pythonSandbox,
  });
}
