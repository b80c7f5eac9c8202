import { randomFillSync } from 'node:crypto';
import type { Delivery } from '../platform/egress/exchange.js';

export const RUN_STATUSES = ['RUNNING', 'SUCCESS', 'ERROR', 'CANCELLED'] as const;
export const TRIGGERS = [
  'DIRECT',
  'TEST',
  'AGENT',
  'STATE_ENTERED',
  'STATE_EXITED',
  'TRANSITION',
  'SESSION_START',
  'USER_MESSAGE',
  'SESSION_END',
] as const;
export const RUN_ERROR_CODES = [
  'invalid_arguments',
  'missing_environment',
  'tool_unavailable',
  'repeat_limit',
  'duplicate_call',
  'egress_blocked',
  'network_error',
  'timeout',
  'http_error',
  'exception',
  'resource_limit',
  'sandbox_unavailable',
  'cancelled',
  'interrupted',
] as const;

export type RunStatus = (typeof RUN_STATUSES)[number];
export type RunTrigger = (typeof TRIGGERS)[number];
export type RunErrorCode = (typeof RUN_ERROR_CODES)[number];

export type RunError = {
  code: RunErrorCode;
  message: string;
  delivery: Delivery;
  traceback?: string;
};

/** A run's place within a session's limits, taken in the commit that logs its start. */
export interface Claim {
  repeatLimit: number | null;
  /** Of the arguments, where the same ones may not run twice. */
  digest: string | null;
}

export type ClaimRefusal = 'repeat_limit' | 'duplicate_call';

export const RUN_ID = /^run_[\da-f]{26}$/;

const PROCESS_TAG = randomFillSync(Buffer.alloc(4)).toString('hex');
let latest = { timeMs: 0, prefix: '', startedAt: '' };
let sequence = 0;

/** Ids sort by time, so one index serves paging, date filters and retention. */
export function startRun(): { id: string; startedAt: string } {
  const timeMs = Date.now();
  if (timeMs !== latest.timeMs)
    latest = { timeMs, prefix: firstRunIdAt(timeMs), startedAt: new Date(timeMs).toISOString() };
  sequence = (sequence + 1) % 0x1000000;
  return {
    id: latest.prefix + sequence.toString(16).padStart(6, '0') + PROCESS_TAG,
    startedAt: latest.startedAt,
  };
}

/** Sorts after the id of every run that started earlier, and before all others. */
export function firstRunIdAt(timeMs: number): string {
  return `run_${Math.max(0, timeMs).toString(16).padStart(12, '0')}`;
}
