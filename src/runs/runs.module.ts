import { Module } from '@nestjs/common';
import { DirectCalls } from './direct-calls.js';
import { RepliesModule } from './replies/replies.module.js';
import { ResultReader } from './results/result-reader.js';
import { RunWatch } from './run-watch.js';
import { RunWorker } from './run-worker.js';
import { Runs } from './runs.service.js';

const PROVIDERS = [Runs, RunWorker, RunWatch, ResultReader, DirectCalls];

/** The lifecycle of a run. */
@Module({ imports: [RepliesModule], providers: PROVIDERS, exports: [RepliesModule, ...PROVIDERS] })
export class RunsModule {}
