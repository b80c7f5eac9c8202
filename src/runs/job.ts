import { Abort } from '../common/abort.js';
import type { Issue } from '../common/issue.js';
import type { Json } from '../common/json.js';
import type { Delivery } from '../platform/egress/exchange.js';
import type { ReplyAllowance } from '../platform/egress/reply-budget.js';
import { Masker } from '../platform/secrets/masker.js';
import type { Alongside } from '../run-store/run-writer.js';
import type { Claim, RunError, RunStatus, RunTrigger } from '../run-store/run.js';
import type { Output, RawResult } from './results/read-result.js';

/** On whose behalf a run happens. */
export interface Origin {
  trigger: RunTrigger;
  agent?: { id: string; name: string };
  sessionId?: string;
  connectionId?: number;
  toolCallId?: string;
  cancelKey?: string;
}

/** Something to run and log: a tool, a built-in, or a call that will be refused. */
export interface Job {
  subject: {
    id?: number;
    name: string;
    revision?: number;
    timeoutMs: number;
    responseFilter?: string | null;
  };
  origin: Origin;
  /** Checks the call and does nothing else. Throws a `RunFailure` to refuse it. */
  prepare(trace: Trace): Action | Promise<Action>;
}

export interface Action {
  hasSideEffects: boolean;
  claim?: Claim;
  /** Returns what the call gave back, or throws a `RunFailure`. */
  perform(signal: Abort, allowance: ReplyAllowance): Promise<RawResult>;
}

/** What is learnt of a run as it goes. The runner masks all of it on the way out. */
export class Trace {
  readonly masker = new Masker();
  delivery: Delivery = 'NOT_SENT';
  input?: Json;
  request?: Json;
  attempts = 0;
  httpStatus?: number;
  responseHeaders?: Record<string, string>;
  contentLength = 0;
  finalUrl?: string;
  truncated = false;
  stdout?: string;
  events?: Json[];
  stack?: Json[];
  /** Committed with the outcome, if that is a success. */
  onSuccess?: Alongside;
  /** Called once the outcome is committed. */
  cleanUp?: () => Promise<void>;
}

export interface Run extends Pick<
  Trace,
  | 'request'
  | 'httpStatus'
  | 'responseHeaders'
  | 'contentLength'
  | 'finalUrl'
  | 'truncated'
  | 'events'
  | 'stack'
> {
  id: string;
  toolId: number | null;
  toolName: string;
  trigger: RunTrigger;
  status: Exclude<RunStatus, 'RUNNING'>;
  output: Output;
  /** The output is `{contentType, base64}`. */
  isBinary: boolean;
  error?: RunError;
  /** The problems behind `invalid_arguments` or `missing_environment`, one by one. */
  issues?: Issue[];
  masked: boolean;
  startedAt: string;
  durationMs: number;
}
