import type { Schemas } from '@toolyard/sdk';

type RunStatus = Schemas['LogDetail']['status'];

const IS_OPEN: Record<RunStatus, boolean> = {
  SUCCESS: false,
  ERROR: false,
  QUEUED: true,
  AWAITING_APPROVAL: true,
  RUNNING: true,
  CANCELLED: false,
};

export const RUN_STATUSES = Object.keys(IS_OPEN) as RunStatus[];

/** Whether the run has yet to end, so that it can be cancelled. */
export function isOpen(run?: { status: RunStatus }): boolean {
  return run !== undefined && IS_OPEN[run.status];
}

export const isWaiting = (run?: { status: RunStatus }): boolean => run?.status === 'AWAITING_APPROVAL';

/** How soon these runs are worth reading again, if ever. A wait for a person may last days. */
export function pollingOf(
  runs: ({ status: RunStatus } | undefined)[],
  whileUnderWayMs: number,
  whileWaitingMs = 4000,
): number | false {
  if (runs.some((run) => isOpen(run) && !isWaiting(run))) return whileUnderWayMs;
  return runs.some(isWaiting) && whileWaitingMs;
}
