import { randomFillSync } from 'node:crypto';

export const RUN_ID = /^run_[\da-f]{26}$/;
/** For examples and previews. */
export const A_RUN_ID = 'run_01b9a7c3e680000001a1b2c3d4';

const PROCESS_TAG = randomFillSync(Buffer.alloc(4)).toString('hex');
let latest = { timeMs: 0, prefix: '', startedAt: '' };
let sequence = 0;

/** Ids sort by time, so one index serves paging, date filters and retention. */
export function newRunId(): { id: string; startedAt: string } {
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
