import type { Issue } from '../common/issue.js';
import { summarize } from '../platform/errors/errors.js';
import type { RunErrorCode } from '../run-store/run.js';
import type { RawResult } from '../runs/results/read-result.js';

/** Ends a run as an error. That is an outcome, which is logged and returned, and no fault of the service. */
export class RunFailure extends Error {
  constructor(
    readonly code: RunErrorCode,
    message: string,
    readonly extra: { result?: RawResult; traceback?: string; issues?: Issue[] } = {},
  ) {
    super(message);
  }

  static of(code: 'invalid_arguments' | 'missing_environment', issues: Issue[]): RunFailure {
    return new RunFailure(code, summarize(issues, 100), { issues });
  }
}
