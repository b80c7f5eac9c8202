import { messageOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { cutText } from '../../common/text.js';
import type { AllowList } from '../../platform/egress/allow-list.js';
import { textOf } from '../../platform/egress/decode-reply.js';
import type { Egress } from '../../platform/egress/egress.js';
import type { OutboundRequest } from '../../platform/egress/exchange.js';
import { Masker } from '../../platform/secrets/masker.js';
import { basicAuthorization, parseTarget, type Target } from '../../templates/target.js';
import type { OAuthSignIn } from './credential.js';
import { findGrant, type Grant, parseTokenReply, reasonsOf } from './token-reply.js';

/** The token endpoint gave no token. `status` is absent where it gave no reply. */
export class TokenError extends Error {
  constructor(
    message: string,
    readonly status?: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const TIMEOUT_MS = 20_000;

export async function requestToken(
  egress: Egress,
  allowList: AllowList,
  client: OAuthSignIn & { name: string; refreshToken?: string },
): Promise<Grant> {
  const options = { signal: AbortSignal.timeout(TIMEOUT_MS), maxBytes: 1024 * 1024 };
  const reply = await egress.send(allowList, toRequest(client), options).catch((cause: unknown) => {
    throw new TokenError(`Credential "${client.name}" got no token: ${messageOf(cause)}`, undefined, {
      cause,
    });
  });
  const body = parseTokenReply(textOf(reply));
  const grant = reply.status < 300 ? findGrant(body) : undefined;
  if (!grant) throw new TokenError(describeRefusal(client, reply.status, body), reply.status);
  return grant;
}

function toRequest(client: OAuthSignIn & { refreshToken?: string }): OutboundRequest {
  const { clientId, clientSecret, refreshToken, scopes } = client;
  const form = new URLSearchParams({ grant_type: refreshToken ? 'refresh_token' : 'client_credentials' });
  if (refreshToken) form.set('refresh_token', refreshToken);
  if (scopes?.length) form.set('scope', scopes.join(' '));
  const headers = [
    { key: 'Content-Type', value: 'application/x-www-form-urlencoded' },
    { key: 'Accept', value: 'application/json' },
  ];
  if (client.clientAuthentication === 'BODY' || clientSecret === '') {
    form.set('client_id', clientId);
    if (clientSecret) form.set('client_secret', clientSecret);
  } else {
    const value = basicAuthorization(encodeURIComponent(clientId), encodeURIComponent(clientSecret));
    headers.push({ key: 'Authorization', value });
  }
  return { ...(parseTarget(client.tokenUrl) as Target), method: 'POST', headers, body: form.toString() };
}

function describeRefusal(
  client: Parameters<typeof requestToken>[2],
  status: number,
  body: JsonObject,
): string {
  const masker = new Masker();
  masker.add([client.clientSecret, client.refreshToken ?? null]);
  const said = [`HTTP ${status}`, ...reasonsOf(body)];
  const reason = cutText(masker.text(said.join(', ')), 300);
  if (status >= 500 || status === 429)
    return `The token endpoint of credential "${client.name}" failed (${reason})`;
  const remedy = client.refreshToken
    ? 'Sign in again, and save the new refreshToken on the credential'
    : 'Check its clientId, clientSecret and scopes, then sign in again';
  return `Credential "${client.name}" was refused a token (${reason}). ${remedy}`;
}
