import { Module } from '@nestjs/common';
import { ToolKindsModule } from '../../tool-kinds/tool-kinds.module.js';
import { IdempotencyService } from './idempotency.service.js';

const PROVIDERS = [IdempotencyService];

/** Idempotent replies. It is below the runs so that it is shut down after them. */
@Module({ imports: [ToolKindsModule], providers: PROVIDERS, exports: [ToolKindsModule, ...PROVIDERS] })
export class RepliesModule {}
