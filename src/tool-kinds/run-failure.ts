import { codeOf, messageOf } from '../common/errors.js';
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
    readonly extra: { traceback?: string; issues?: Issue[]; runId?: string; connectUrl?: string } = {},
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

const untrusted = (error: unknown): string =>
  `${messageOf(error)}. To trust a private CA, give the tool a credential with tls.ca`;
const TLS_CAUSES: Record<string, (error: unknown) => string> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: untrusted,
  SELF_SIGNED_CERT_IN_CHAIN: untrusted,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: untrusted,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: untrusted,
  ERR_SSL_WRONG_VERSION_NUMBER: () =>
    'The server did not answer in TLS. Its address may need http:// in place of https://',
  ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED: () =>
    'The server wants a client certificate. Give the tool a credential with tls.certificate',
};

/** The failure of a run whose outbound request threw this error. */
export function toEgressFailure(error: unknown): RunFailure {
  if (error instanceof EgressBlockedError) return new RunFailure('egress_blocked', error.message);
  return new RunFailure(
    error instanceof BadReplyError ? 'http_error' : 'network_error',
    TLS_CAUSES[codeOf(error) ?? '']?.(error) ?? messageOf(error),
  );
}

/** What a model is told of a call that may or may not have taken effect. */
export const IN_DOUBT =
  'The outcome is unknown: the action may have taken place. Check before you try it again.';
