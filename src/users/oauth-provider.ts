import { Injectable } from '@nestjs/common';
import type { AuthorizationServer, ClientAuth, CustomFetchOptions, HttpRequestOptions } from 'oauth4webapi';
import type { Credential, OAuthSignIn, SignIn } from '../catalog/credentials/credential.js';
import {
  authenticateClient,
  postToProvider,
  readTokens,
  TokenError,
} from '../catalog/credentials/request-token.js';
import type { Tokens } from '../catalog/credentials/token-reply.js';
import { messageOf } from '../common/errors.js';
import { cutText } from '../common/text.js';
import type { Context } from '../platform/auth/context.js';
import { textOf } from '../platform/egress/decode-reply.js';
import { Egress } from '../platform/egress/egress.js';
import { log } from '../platform/observe/log.js';

export type Consenting = Credential & { signIn: SignIn & OAuthSignIn };

/** What one visit to the provider must be matched with when the browser returns. */
export interface Visit {
  redirectUri: string;
  verifier: string;
}

/** The provider sent the browser back with an error, such as `access_denied`. */
export class ConsentRefusedError extends Error {
  constructor(
    readonly reason: string,
    description = '',
  ) {
    super(cutText([reason, description].filter(Boolean).join(': '), 300));
  }
}

// Loaded on first use, since many installations have no consent to ask for.
const load = (): Promise<typeof import('oauth4webapi')> => import('oauth4webapi');

/** Speaks the authorization code grant, with PKCE, and revocation. Every request passes the outbound guard. */
@Injectable()
export class OAuthProvider {
  constructor(private readonly egress: Egress) {}

  async newVisit(redirectUri: string): Promise<Visit> {
    return { redirectUri, verifier: (await load()).generateRandomCodeVerifier() };
  }

  async authorizationUrlOf(
    { signIn }: Consenting,
    { redirectUri, verifier }: Visit,
    state: string,
  ): Promise<string> {
    const url = new URL(signIn.authorizationUrl as string);
    const parameters = {
      ...(signIn.scopes?.length && { scope: signIn.scopes.join(' ') }),
      ...signIn.authorizationParameters,
      ...{ response_type: 'code', client_id: signIn.clientId, redirect_uri: redirectUri, state },
      code_challenge: await (await load()).calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    };
    for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
    return url.href;
  }

  /** Trades the provider's answer for tokens. The caller has matched its `state`. */
  async redeem(
    ctx: Context,
    credential: Consenting,
    answer: URLSearchParams,
    { redirectUri, verifier }: Visit,
  ): Promise<Tokens> {
    const oauth = await load();
    const { signIn } = credential;
    const server: AuthorizationServer = {
      // Where the credential names no issuer, there is none to compare `iss` with.
      issuer: signIn.issuer ?? (answer.get('iss') || signIn.tokenUrl),
      authorization_response_iss_parameter_supported: signIn.sendsIssuer,
      token_endpoint: signIn.tokenUrl,
    };
    const client = { client_id: signIn.clientId };
    let checked: URLSearchParams;
    try {
      checked = oauth.validateAuthResponse(server, client, answer, oauth.skipStateCheck);
    } catch (error) {
      throw error instanceof oauth.AuthorizationResponseError
        ? new ConsentRefusedError(error.error, error.error_description)
        : new TokenError(messageOf(error));
    }
    if (answer.getAll('code').filter(Boolean).length !== 1)
      throw new TokenError("The provider's answer has no code");
    const options = {
      ...(await this.optionsFor(ctx, credential)),
      additionalParameters: signIn.tokenParameters,
    };
    const reply = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      authOf(signIn),
      checked,
      redirectUri,
      verifier,
      options,
    );
    // Read as every other token reply is, since the library refuses those of several well-known providers.
    return readTokens(credential, answer, reply.status, await reply.text());
  }

  /** The token is deleted here in any case, so a failure is only logged. */
  async revoke(ctx: Context, credential: Credential, token: string, hint: string): Promise<void> {
    const { signIn } = credential;
    if (signIn.type !== 'OAUTH2' || !signIn.revocationUrl) return;
    const server = { issuer: signIn.tokenUrl, revocation_endpoint: signIn.revocationUrl };
    const options = {
      ...(await this.optionsFor(ctx, { ...credential, signIn })),
      additionalParameters: { token_type_hint: hint },
    };
    const failure = await (
      await load()
    )
      .revocationRequest(server, { client_id: signIn.clientId }, authOf(signIn), token, options)
      .then(({ ok, status }) => !ok && `HTTP ${status}`, messageOf);
    if (failure)
      log.warn({ credentialId: credential.id, failure }, 'The provider did not revoke a deleted grant');
  }

  private async optionsFor(
    { account }: Context,
    credential: Consenting,
  ): Promise<HttpRequestOptions<'POST', URLSearchParams>> {
    const { allowInsecureRequests, customFetch } = await load();
    return {
      // Plain http is allowed here, since the outbound guard decides which addresses may be reached.
      [allowInsecureRequests]: true,
      [customFetch]: async (url: string, { headers, body }: CustomFetchOptions<'POST', URLSearchParams>) => {
        const reply = await postToProvider(
          this.egress,
          account.allowList,
          credential,
          url,
          new Headers(headers),
          body,
        );
        return new Response(textOf(reply) || null, { status: reply.status });
      },
    };
  }
}

/** The client signs in just as it does for a renewal. */
function authOf(signIn: OAuthSignIn): ClientAuth {
  return (_server, _client, form, headers) => authenticateClient(signIn, form, headers);
}
