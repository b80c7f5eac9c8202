import { Module } from '@nestjs/common';
import { ApprovalGate } from './approval-gate.js';
import { Decisions } from './decisions.js';
import { DirectCalls } from './direct-calls.js';
import { InputFiles } from './files/input-files.js';
import { OutputFiles } from './files/output-files.js';
import { RepliesModule } from './replies/replies.module.js';
import { ResultReader } from './results/result-reader.js';
import { RunClaims } from './run-claims.js';
import { RunWatch } from './run-watch.js';
import { RunWorker } from './run-worker.js';
import { Runs } from './runs.service.js';
import { StoredRequests } from './stored-requests.js';

const PROVIDERS = [
  Runs,
  RunClaims,
  ApprovalGate,
  Decisions,
  StoredRequests,
  RunWorker,
  RunWatch,
  ResultReader,
  InputFiles,
  OutputFiles,
  DirectCalls,
];

/** The lifecycle of a run. */
@Module({ imports: [RepliesModule], providers: PROVIDERS, exports: [RepliesModule, ...PROVIDERS] })
export class RunsModule {}
