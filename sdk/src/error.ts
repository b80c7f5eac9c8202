import type { components } from './generated/schema.js';

type ErrorBody = components['schemas']['ErrorBody'];

/** Any failure of a request. One that got no reply has the code `network_error` and the status 0. */
export class ToolyardError extends Error {
  override readonly name = 'ToolyardError';
  readonly code: ErrorBody['code'] | 'network_error';
  readonly details?: ErrorBody['details'];
  readonly requestId?: string;

  constructor(
    readonly status: number,
    { code, message, details, requestId }: Pick<ToolyardError, 'code' | 'message' | 'details' | 'requestId'>,
    options?: { cause: unknown },
  ) {
    super(message, options);
    this.code = code;
    this.details = details;
    this.requestId = requestId;
  }
}
