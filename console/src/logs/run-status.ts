import type { Schemas } from '@toolyard/sdk';

type RunStatus = Schemas['LogDetail']['status'];

const IS_OPEN: Record<RunStatus, boolean> = {
  SUCCESS: false,
  ERROR: false,
  QUEUED: true,
  RUNNING: true,
  CANCELLED: false,
};

export const RUN_STATUSES = Object.keys(IS_OPEN) as RunStatus[];

/** Whether the run has yet to end, so that it is worth reading again and can be cancelled. */
export function isOpen(run?: { status: RunStatus }): boolean {
  return run !== undefined && IS_OPEN[run.status];
}
