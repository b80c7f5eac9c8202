import { Module } from '@nestjs/common';
import { CatalogModule } from '../catalog/catalog.module.js';
import { Cancellations } from './cancellations.js';
import { LogUpkeep } from './log-upkeep.js';
import { LogsService } from './logs.service.js';
import { RunCountsService } from './run-counts.service.js';
import { RunQueue } from './run-queue.js';
import { RunWriter } from './run-writer.js';

const PROVIDERS = [RunWriter, RunQueue, LogsService, Cancellations, RunCountsService, LogUpkeep];

/** Runs as rows: the log, the queue and claims. */
@Module({ imports: [CatalogModule], providers: PROVIDERS, exports: [CatalogModule, ...PROVIDERS] })
export class RunStoreModule {}
