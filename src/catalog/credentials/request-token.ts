import { messageOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { cutText } from '../../common/text.js';
import type { AllowList } from '../../platform/egress/allow-list.js';
import { textOf } from '../../platform/egress/decode-reply.js';
import type { Egress } from '../../platform/egress/egress.js';
import type { OutboundRequest } from '../../platform/egress/exchange.js';
import { Masker } from '../../platform/secrets/masker.js';
import { basicAuthorization, parseTarget, type Target } from '../../templates/target.js';
import { createAssertion } from './assertion.js';
import { toClientTls } from './credential-tls.js';
import { JWT_BEARER, type OAuthSignIn, type SignIn } from './credential.js';
import { secretsOf } from './signature.js';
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

/** A credential as it is stored at this moment. */
interface Client {
  id: number;
  name: string;
  origins: string[];
  signIn: SignIn & OAuthSignIn;
  refreshToken?: string;
}

const TIMEOUT_MS = 20_000;

export async function requestToken(egress: Egress, allowList: AllowList, client: Client): Promise<Grant> {
  const form = await toForm(client);
  const request = toRequest(client.signIn, form);
  const tls = toClientTls({ ...client, origins: [...client.origins, request.origin] });
  const options = { signal: AbortSignal.timeout(TIMEOUT_MS), maxBytes: 1024 * 1024, tls };
  const reply = await egress.send(allowList, request, options).catch((cause: unknown) => {
    throw new TokenError(`Credential "${client.name}" got no token: ${messageOf(cause)}`, undefined, {
      cause,
    });
  });
  const body = parseTokenReply(textOf(reply));
  const grant = reply.status < 300 ? findGrant(body) : undefined;
  if (!grant) throw new TokenError(describeRefusal(client, form, reply.status, body), reply.status);
  return grant;
}

async function toForm({ signIn, refreshToken }: Client): Promise<URLSearchParams> {
  const { grantType = 'client_credentials', privateKey, scopes, tokenParameters } = signIn;
  const scope = scopes?.length ? { scope: scopes.join(' ') } : undefined;
  if (refreshToken)
    return new URLSearchParams({
      grant_type: 'refresh_token',
      refresh_token: refreshToken,
      ...scope,
      ...tokenParameters,
    });
  if (!privateKey) return new URLSearchParams({ grant_type: grantType, ...scope, ...tokenParameters });
  const assertion = await createAssertion(signIn, privateKey);
  return new URLSearchParams({ grant_type: JWT_BEARER, assertion, ...tokenParameters });
}

function toRequest(signIn: OAuthSignIn, grant: URLSearchParams): OutboundRequest {
  const { clientId, clientSecret } = signIn;
  const form = new URLSearchParams(grant);
  const headers = [
    { key: 'Content-Type', value: 'application/x-www-form-urlencoded' },
    { key: 'Accept', value: 'application/json' },
  ];
  if (clientSecret && signIn.clientAuthentication !== 'BODY') {
    const value = basicAuthorization(encodeURIComponent(clientId), encodeURIComponent(clientSecret));
    headers.push({ key: 'Authorization', value });
  } else if (clientSecret) {
    form.set('client_id', clientId);
    form.set('client_secret', clientSecret);
  } else if (!signIn.privateKey || !form.has('assertion')) {
    // A public client only names itself, which its own assertion has done already.
    form.set('client_id', clientId);
  }
  return { ...(parseTarget(signIn.tokenUrl) as Target), method: 'POST', headers, body: form.toString() };
}

function describeRefusal(client: Client, form: URLSearchParams, status: number, body: JsonObject): string {
  const masker = new Masker();
  masker.add([...secretsOf(client.signIn), client.refreshToken ?? null, form.get('assertion')]);
  const said = [`HTTP ${status}`, ...reasonsOf(body)];
  const reason = cutText(masker.text(said.join(', ')), 300);
  if (status >= 500 || status === 429)
    return `The token endpoint of credential "${client.name}" failed (${reason})`;
  const secret = client.signIn.privateKey ? 'privateKey, claims' : 'clientSecret';
  const remedy = client.refreshToken
    ? 'Sign in again, and save the new refreshToken on the credential'
    : `Check its clientId, ${secret} and scopes, then sign in again`;
  return `Credential "${client.name}" was refused a token (${reason}). ${remedy}`;
}
