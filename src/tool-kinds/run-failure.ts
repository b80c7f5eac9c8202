import { messageOf } from '../common/errors.js';
import type { Issue } from '../common/issue.js';
import { BadReplyError } from '../platform/egress/content-codings.js';
import { EgressBlockedError } from '../platform/egress/dial.js';
import { summarize } from '../platform/errors/errors.js';
import type { RunErrorCode } from '../run-store/run-states.js';
import { describeLack } from '../templates/withheld.js';

/** Ends a run as an error. That is an outcome, which is logged and returned, and no fault of the service. */
export class RunFailure extends Error {
  constructor(
    readonly code: RunErrorCode,
    message: string,
    readonly extra: { traceback?: string; issues?: Issue[]; runId?: string } = {},
  ) {
    super(message);
  }

  static of(code: 'invalid_arguments' | 'missing_environment', issues: Issue[]): RunFailure {
    return new RunFailure(code, summarize(issues, 100), { issues });
  }

  /** For what an apply or a revert has stored without its secret. */
  static lacking(subject: string, path: Issue['path']): RunFailure {
    return RunFailure.of('missing_environment', [
      { path, message: describeLack(subject), code: 'missing_secret' },
    ]);
  }
}

/** Throws if one of these variables has no value. */
export function requireVariables(names: string[], variables: ReadonlyMap<string, string>): void {
  const issues = names
    .filter((name) => !variables.has(name))
    .map((name) => ({
      path: [name],
      message: `The environment variable ${name} has no value`,
      code: 'missing',
    }));
  if (issues.length > 0) throw RunFailure.of('missing_environment', issues);
}

/** The failure of a run whose outbound request threw this error. */
export function toEgressFailure(error: unknown): RunFailure {
  if (error instanceof EgressBlockedError) return new RunFailure('egress_blocked', error.message);
  return new RunFailure(error instanceof BadReplyError ? 'http_error' : 'network_error', messageOf(error));
}

/** What a model is told of a call that may or may not have taken effect. */
export const IN_DOUBT =
  'The outcome is unknown: the action may have taken place. Check before you try it again.';
