export type SandboxErrorCode =
  | 'sandbox_unavailable'
  | 'resource_limit'
  | 'aborted'
  | 'exception'
  | 'invalid_files'
  | 'invalid_requirement'
  | 'install_failed';

/** Its message is fit to show to the tenant. */
export class SandboxError extends Error {
  constructor(
    readonly code: SandboxErrorCode,
    message: string,
  ) {
    super(message);
    this.name = 'SandboxError';
  }
}

export const abortedError = (): SandboxError => new SandboxError('aborted', 'The call was stopped');

export const closedError = (): SandboxError =>
  new SandboxError('sandbox_unavailable', 'The service is shutting down');
