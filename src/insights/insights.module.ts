import { Module } from '@nestjs/common';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { ConnectionUsageService } from './connection-usage.service.js';
import { DependentsService } from './dependents.service.js';
import { ToolFinder } from './tool-finder.js';
import { ToolUsageService } from './tool-usage.service.js';

const PROVIDERS = [DependentsService, ToolFinder, ToolUsageService, ConnectionUsageService];

/** Reads that span features. */
@Module({ imports: [WebhooksModule], providers: PROVIDERS, exports: [WebhooksModule, ...PROVIDERS] })
export class InsightsModule {}
