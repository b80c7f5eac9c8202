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

export const protocolError = (): SandboxError =>
  new SandboxError('exception', 'The Python worker sent a message that the service cannot read');

export const notStartedError = (how: string): SandboxError =>
  new SandboxError('sandbox_unavailable', `The Python worker could not start (${how})`);

/** The seccomp filter ends a worker with SIGSYS when it maps shared anonymous memory. */
export const endedError = (how: string): SandboxError =>
  how === 'SIGSYS'
    ? new SandboxError(
        'resource_limit',
        'The call mapped shared anonymous memory, which the memory limit cannot count. Use MAP_PRIVATE',
      )
    : new SandboxError('exception', `The Python process ended during the call (${how})`);
