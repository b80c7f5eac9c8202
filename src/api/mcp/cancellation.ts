import { hash } from 'node:crypto';
import { isJsonObject, type Json, stringifyJson } from '../../common/json.js';

/**
 * Names one client's request, so that a cancel on any replica finds its run. Clients choose their own ids, and
 * two may use the same, so a request outside a session has no such name.
 */
export function cancelKeyOf(client: string | undefined, requestId: Json | undefined): string | undefined {
  if (client === undefined || requestId === undefined) return undefined;
  return hash('sha256', stringifyJson([client, requestId]), 'base64url').slice(0, 22);
}

/** The ids of the requests that a message, or a batch of them, cancels. */
export function readCancelled(body: unknown): Json[] {
  return [body].flat().flatMap((message) => {
    if (!isJsonObject(message) || message.method !== 'notifications/cancelled') return [];
    return isJsonObject(message.params) && message.params.requestId !== undefined
      ? [message.params.requestId]
      : [];
  });
}
