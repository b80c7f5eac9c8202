import type { Decider } from '../catalog/tools/approval.js';
import type { Decision } from './approval.entity.js';
import { readDetail, type StoredDetail } from './run-detail.js';
import type { RunError, RunErrorCode } from './run-states.js';
import type { RunEntity } from './run.entity.js';

/** A run in a list. `approval` and `decision` are null for one that never waited. */
export type LogRow = Omit<
  RunEntity,
  'accountId' | 'detail' | 'expiresAt' | 'cancelRequested' | 'cancelKey' | 'userRef' | 'offerListId'
> & {
  userId: string | null;
  approval: { by: Decider; requestedAt: string; expiresAt: string } | null;
  decision: Decision | null;
};
export type StoredRun = LogRow & { detail: string };
export type LoggedRun = LogRow & StoredDetail;

export const CANCELLED = 'The run was cancelled';

/** The errors to show for runs that were ended by SQL alone, whose detail therefore holds no error. */
const PLAIN_ERRORS: Partial<Record<RunErrorCode, Omit<RunError, 'code'>>> = {
  interrupted: {
    message: 'The service stopped before this run ended, so its outcome is unknown. It was not sent again',
    delivery: 'UNKNOWN',
  },
  cancelled: { message: CANCELLED, delivery: 'NOT_SENT' },
  rejected: { message: 'A person rejected this call, so it was not made', delivery: 'NOT_SENT' },
  expired: { message: 'Nobody approved this call in time, so it was not made', delivery: 'NOT_SENT' },
};

const NO_DETAIL = {
  input: null,
  request: null,
  output: null,
  error: null,
  stdout: null,
  httpStatus: null,
  responseHeaders: null,
  attempts: 0,
  truncated: false,
  masked: false,
  cut: [] as string[],
};

type Blank = typeof NO_DETAIL;
export type ShownRun = Omit<LoggedRun, keyof Blank> & {
  [Field in keyof Blank]: NonNullable<LoggedRun[Field]> | Blank[Field];
};

export function withDetail({ detail, ...row }: StoredRun): LoggedRun {
  return withPlainError({ ...row, ...readDetail(detail) });
}

export function withPlainError(run: LoggedRun): LoggedRun {
  const { errorCode: code, decision } = run;
  const plain = code && !run.error ? PLAIN_ERRORS[code] : undefined;
  if (!code || !plain) return run;
  const note = code === 'rejected' && decision?.note ? `. Their note: ${decision.note}` : '';
  // SQL gives a run no duration. One that has a duration was cancelled after its start, and an erasure took its error.
  const delivery = run.durationMs ? 'UNKNOWN' : plain.delivery;
  return { ...run, error: { code, message: plain.message + note, delivery } };
}

/** A run as the API and a webhook show it, with every field. */
export function showRun({ id, ...run }: LoggedRun): ShownRun {
  return { id, ...NO_DETAIL, ...run };
}
