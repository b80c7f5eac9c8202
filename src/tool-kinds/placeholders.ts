import type { Json } from '../common/json.js';
import type { Call } from './executor.js';
import { RunFailure } from './run-failure.js';

/** The call's arguments, with those of `RUN_PLACEHOLDERS` that are among `used`. Throws if one of these has no value. */
export function withPlaceholders(call: Call, used: readonly string[]): Map<string, Json> {
  const values = new Map(call.arguments);
  if (used.length === 0) return values;
  const { sessionId, agent, user } = call.request.origin;
  const known: Record<string, string | undefined> = {
    $runId: call.runId,
    $sessionId: sessionId,
    $agentId: agent?.id,
    $userId: user?.id,
  };
  for (const name of used) {
    const value = known[name];
    if (value === undefined) {
      const message = `{${name}} has no value, since this call has no ${name.slice('$'.length, -'Id'.length)}`;
      throw RunFailure.of('missing_environment', [{ path: [name], message, code: 'missing' }]);
    }
    values.set(name, value);
  }
  return values;
}
