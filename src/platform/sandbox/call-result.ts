import { messageOf } from '../../common/errors.js';
import { isDeeperThan, isJsonObject, type Json, type JsonObject } from '../../common/json.js';
import { protocolError, SandboxError } from './sandbox-error.js';
import { KEPT_DICTS } from './system-parameters.js';
import type { CallError, CallOutcome, CallResult, CallSuccess } from './types.js';
import type { Exchange } from './worker.js';

/** A little more than the worker allows itself. */
const MAX_DEPTH = 110;
const MAX_ERROR_LENGTH = 128_000;
const WORKER_CODES = ['exception', 'invalid_arguments', 'resource_limit'] as const;

/** Checks every part of a reply, since a tenant can forge one. */
export function toCallResult({ reply, largeOutput, ...observed }: Exchange): CallResult {
  if (reply instanceof SandboxError) return { ...failed(reply), ...observed };
  const outcome = isJsonObject(reply.error)
    ? readError(reply.error, observed.egressBlocked)
    : readSuccess(reply, largeOutput);
  return { ...(outcome ?? failed(protocolError())), ...observed };
}

/** The result of a call that never reached a worker. */
export function notStarted(error: unknown): CallResult {
  return { ...failed(error), started: false, stdout: '' };
}

function failed(error: unknown): CallOutcome {
  const given = error instanceof SandboxError ? error.code : undefined;
  const code = given === 'aborted' || given === 'exception' || given === 'resource_limit' ? given : undefined;
  return { ok: false, error: { code: code ?? 'sandbox_unavailable', message: messageOf(error) } };
}

function readError({ code, message, traceback }: JsonObject, refusal?: string): CallOutcome | undefined {
  if (typeof message !== 'string') return undefined;
  const error: CallError =
    code === 'egress_blocked' && refusal
      ? { code, message: refusal }
      : { code: WORKER_CODES.find((known) => known === code) ?? 'exception', message: bounded(message) };
  if (typeof traceback === 'string') error.traceback = bounded(traceback);
  return { ok: false, error };
}

function bounded(text: string): string {
  return text.slice(0, MAX_ERROR_LENGTH).toWellFormed();
}

function readSuccess(reply: JsonObject, largeOutput?: Buffer): CallSuccess | undefined {
  const { truncated, effects, bytes } = reply;
  const output = largeOutput ?? reply.output;
  if (largeOutput && truncated !== undefined) return undefined;
  if (output === undefined || !isJsonObject(effects) || isDeeperThan(reply, MAX_DEPTH)) return undefined;
  const { changed, events, stack } = effects;
  if (!isChanged(changed) || !Array.isArray(events) || !events.every(isEvent) || !Array.isArray(stack)) {
    return undefined;
  }
  const bytesSizes = Array.isArray(bytes) ? bytes.filter((size) => typeof size === 'number') : undefined;
  return { ok: true, output, truncated: truncated === true, bytesSizes, changed, events, stack };
}

function isChanged(value: unknown): value is CallSuccess['changed'] {
  const isKept = ([name, dict]: [string, Json]): boolean =>
    KEPT_DICTS.some((known) => known === name) && isJsonObject(dict);
  return isJsonObject(value) && Object.entries(value).every(isKept);
}

function isEvent(value: Json): value is { name: string; data: Json } {
  return (
    isJsonObject(value) &&
    typeof value.name === 'string' &&
    'data' in value &&
    Object.keys(value).length === 2
  );
}
