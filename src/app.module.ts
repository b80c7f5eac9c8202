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
import { DocumentReader } from './editing/openapi-import/document-reader.js';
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
import { ChatService } from './sessions/chat/chat.service.js';
import { ModelLoop } from './sessions/chat/model-loop.js';
import { DirectCalls } from './runs/direct-calls.js';
import { Engine } from './runs/engine.js';
import { HttpExecutor } from './tool-kinds/http/http-executor.js';
import { PythonExecutor } from './tool-kinds/python/python-executor.js';
import { ResultReader } from './runs/results/result-reader.js';
import { Runner } from './runs/runner.js';
import { LogUpkeep } from './run-store/log-upkeep.js';
import { LogsService } from './run-store/logs.service.js';
import { RunCountsService } from './run-store/run-counts.service.js';
import { RunWriter } from './run-store/run-writer.js';
import { AgentModel } from './conversations/agent-model.js';
import { AttachedTools } from './sessions/attached-tools.js';
import { BuiltInRunner } from './sessions/built-in-runner.js';
import { ImageReader } from './tool-kinds/built-in/image-reader.js';
import { Invoker } from './sessions/invoker.js';
import { MessageStore } from './conversations/message-store.js';
import { ModelCalls } from './sessions/model-calls.js';
import { Navigation } from './tool-kinds/built-in/navigation.js';
import { SessionEvents } from './conversations/session-events.js';
import { SessionStore } from './conversations/session-store.js';
import { SessionValues } from './tool-kinds/python/system-values.js';
import { SessionsService } from './sessions/sessions.service.js';
import { AgentEdits } from './editing/agent-edits.service.js';
import { ConnectionUsageService } from './insights/connection-usage.service.js';
import { DataUpgrade } from './editing/data-upgrade.js';
import { DependentsService } from './insights/dependents.service.js';
import { ImportService } from './editing/import.service.js';
import { ModuleBuilds } from './editing/module-builds.js';
import { ModuleEdits } from './editing/module-edits.js';
import { ModuleTools } from './editing/module-tools.js';
import { PackageUpkeep } from './editing/package-upkeep.js';
import { RemovalService } from './editing/removal.service.js';
import { ToolEdits } from './editing/tool-edits.service.js';
import { ToolUsageService } from './insights/tool-usage.service.js';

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
