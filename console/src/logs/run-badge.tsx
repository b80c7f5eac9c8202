import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { Status } from '../ui/badges';
import { RUN_ERRORS } from './labels';

/** A run's status, or the kind of its error where it has one. */
export function RunStatus({ run: { status, errorCode } }: { run: Schemas['IdenticalRun'] }): ReactNode {
  return <Status status={status} label={errorCode ? RUN_ERRORS[errorCode] : undefined} />;
}
