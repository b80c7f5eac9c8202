import { holds } from '../../catalog/tools/response-filter.js';
import { isJsonObject, type Json, type JsonObject, toText } from '../../common/json.js';
import { cutText } from '../../common/text.js';
import { Masker } from '../../platform/secrets/masker.js';
import type { ErrorRules } from '../../tool-kinds/executor.js';

export interface Verdict {
  /** Why a reply with a successful status is a failure. */
  problem?: string;
  /** What a GraphQL reply lists under `errors`, beside the data that it did give. */
  partialErrors?: string[];
}

const MAX_ERRORS = 10;
const MAX_ERROR_CHARS = 500;

/** Reads what a 2xx reply says of its own outcome. The texts are not masked yet. */
export function judgeReply(
  reply: Json,
  { errorWhen, errorFilter, isGraphql }: ErrorRules,
  maxMs: number,
): Verdict {
  // Several GraphQL requests may be answered as one list.
  const answers = isGraphql ? [reply].flat().filter(isJsonObject) : [];
  const errors = answers.flatMap((answer) => (Array.isArray(answer.errors) ? answer.errors : []));
  const messages = errors.slice(0, MAX_ERRORS).map(describeError);
  if (errors.length > MAX_ERRORS) messages.push(`and ${errors.length - MAX_ERRORS} more`);
  if (errors.length > 0 && !answers.some(hasData))
    return { problem: errorFilter ? 'GraphQL error' : `GraphQL error: ${messages.join('; ')}` };
  if (errorWhen && typeof reply !== 'string' && holds(errorWhen, reply, maxMs))
    return { problem: 'The reply says that the call failed' };
  return errors.length > 0 ? { partialErrors: messages } : {};
}

/** Cuts a verdict's texts short. That comes after masking, since half a secret would not be found. */
export function maskVerdict({ problem, partialErrors }: Verdict, masker: Masker): Verdict {
  const show = (text: string, maxChars: number): string => cutText(masker.text(text), maxChars);
  return {
    problem: problem && show(problem, MAX_ERRORS * MAX_ERROR_CHARS),
    partialErrors: partialErrors?.map((text) => show(text, MAX_ERROR_CHARS)),
  };
}

/** A refused mutation comes back as a null under its own name. */
function hasData({ data = null }: JsonObject): boolean {
  return isJsonObject(data) ? Object.values(data).some((field) => field !== null) : data !== null;
}

function describeError(error: Json): string {
  if (!isJsonObject(error) || typeof error.message !== 'string') return toText(error);
  return Array.isArray(error.path)
    ? `${error.message} (at ${error.path.map(toText).join('.')})`
    : error.message;
}
