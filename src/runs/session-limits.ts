import type { Callable } from '../catalog/tools/callable.js';
import { ExactNumber, mapJson, toCanonicalJson } from '../common/json.js';
import { isLongNumber } from '../common/stand-ins.js';
import { Cipher } from '../platform/secrets/cipher.js';
import type { Claim } from '../run-store/claims.js';
import type { WriteRefusal } from '../run-store/run-writer.js';
import type { Call } from '../tool-kinds/executor.js';
import { RunFailure } from '../tool-kinds/run-failure.js';
import { type Run, VoidFailure } from './run.js';

/** The places that a call takes within its session's limits. */
export function claimsOf({ request: { tool, origin }, arguments: values }: Call, cipher: Cipher): Claim[] {
  const { sessionId } = origin;
  if (!sessionId || (tool.allowDuplicateCalls && tool.repeatLimit === null)) return [];
  const count: Claim = {
    scope: sessionId,
    key: `${tool.id}:`,
    most: tool.repeatLimit,
    refusal: 'repeat_limit',
    sessionId,
  };
  if (tool.allowDuplicateCalls) return [count];
  // 5 and 5.00 are the same argument.
  const normal = mapJson(Object.fromEntries(values), (leaf) =>
    leaf instanceof ExactNumber && !isLongNumber(leaf) ? Number(leaf.digits) : leaf,
  );
  return [
    count,
    { ...count, key: count.key + cipher.digest(toCanonicalJson(normal)), most: 1, refusal: 'duplicate_call' },
  ];
}

/** The claims that a run gives back, because its caller got nothing from it. */
export function claimsToFree(claims: Claim[], { error, void: reason, isRead }: Run): Claim[] {
  if (!error) return [];
  if (error.delivery === 'NOT_SENT' || reason) return claims;
  // A read that got no answer uses up a repeat, but asking again is no duplicate.
  return isRead && error.code !== 'http_error'
    ? claims.filter(({ refusal }) => refusal === 'duplicate_call')
    : [];
}

export function toRefusalFailure(refusal: WriteRefusal, { repeatLimit }: Callable): RunFailure {
  switch (refusal) {
    case 'duplicate_call':
      return new RunFailure(refusal, 'This tool already ran with the same arguments in this session');
    case 'repeat_limit':
      return new RunFailure(
        refusal,
        `This tool may run only ${repeatLimit === 1 ? 'once' : `${repeatLimit} times`} in a session, and already has`,
      );
    case 'moved_on':
      return new VoidFailure('NOT_LOGGED');
  }
}
