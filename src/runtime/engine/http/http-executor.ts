import { Injectable } from '@nestjs/common';
import type { Credential } from '../../../catalog/credentials/credential.js';
import { CredentialsService } from '../../../catalog/credentials/credentials.service.js';
import { OAuthTokensService } from '../../../catalog/credentials/oauth-tokens.service.js';
import { coversOrigin } from '../../../catalog/credentials/origins.js';
import { TokenError } from '../../../catalog/credentials/request-token.js';
import type { HttpDefinition } from '../../../catalog/tools/tool.js';
import { Abort, unlessAborted } from '../../../common/abort.js';
import { messageOf } from '../../../common/errors.js';
import type { Json } from '../../../common/json.js';
import type { Context } from '../../../platform/auth/context.js';
import { isBinary, mediaTypeOf, valueOf } from '../../../platform/egress/decode-reply.js';
import { EgressBlockedError } from '../../../platform/egress/dial.js';
import { Egress } from '../../../platform/egress/egress.js';
import type { OutboundRequest, Reply } from '../../../platform/egress/exchange.js';
import { RedirectError } from '../../../platform/egress/redirects.js';
import { NotFoundError } from '../../../platform/errors/errors.js';
import type { RenderedRequest } from '../../../templates/compile-request.js';
import { MASK } from '../../../templates/secret-places.js';
import type { Action, Trace } from '../job.js';
import { type Output } from '../job.js';
import { RunFailure } from '../run-failure.js';
import type { CallValues, Executor, ToolCall } from '../tool-call.js';
import { renderCall } from './render-call.js';
import { withRetries } from './retry.js';
import { secretsOf, sign, signatureOf } from './sign-request.js';

type Send = (request: OutboundRequest) => Promise<Reply>;

@Injectable()
export class HttpExecutor implements Executor<HttpDefinition> {
  constructor(
    private readonly egress: Egress,
    private readonly credentials: CredentialsService,
    private readonly tokens: OAuthTokensService,
  ) {}

  async prepare(
    ctx: Context,
    call: ToolCall<HttpDefinition>,
    values: CallValues,
    trace: Trace,
  ): Promise<Action> {
    const { retries, timeoutMs } = call.tool;
    const { outbound, shown } = renderCall(call, values, trace);
    const policy = { method: outbound.method, retries, deadline: performance.now() + timeoutMs };
    const credentialId = call.credentialId ?? call.tool.credentialId;
    const credential =
      credentialId === null ? undefined : await this.getCredential(ctx, credentialId, outbound);
    if (credential) trace.masker.add(secretsOf(credential.signIn));
    trace.request = showRequest(shown, credential);

    return {
      hasSideEffects: outbound.method !== 'GET' && outbound.method !== 'HEAD',
      perform: async (signal) => {
        const send: Send = (request) =>
          withRetries(policy, trace, signal, () => {
            trace.attempts++;
            return this.egress.send(ctx.account.allowList, request, { signal, progress: trace });
          }).catch(failRun(trace));
        const reply = await (credential
          ? this.sendSigned(ctx, credential, outbound, send, trace, signal)
          : send(outbound));
        const output = readReply(reply, trace);
        if (reply.status >= 400)
          throw new RunFailure('http_error', describeStatus(reply, outbound), { output });
        return output;
      },
    };
  }

  private async getCredential(ctx: Context, id: number, { origin }: OutboundRequest): Promise<Credential> {
    const credential = await this.credentials.get(ctx, id).catch((error: unknown) => {
      throw error instanceof NotFoundError
        ? new RunFailure('missing_environment', `Credential ${id} no longer exists`)
        : error;
    });
    if (coversOrigin(credential.origins, origin)) return credential;
    throw new RunFailure(
      'egress_blocked',
      `Credential "${credential.name}" may not go to ${origin}. Add that to its origins`,
    );
  }

  private async sendSigned(
    ctx: Context,
    credential: Credential,
    request: OutboundRequest,
    send: Send,
    trace: Trace,
    signal: Abort,
  ): Promise<Reply> {
    const sendWith = (token?: string): Promise<Reply> => {
      trace.masker.add(token);
      const [path, headers] = sign(request.path, request.headers, signatureOf(credential.signIn, token));
      return send({ ...request, path, headers });
    };
    if (credential.signIn.type !== 'OAUTH2') return sendWith();

    const getToken = (rejected?: string): Promise<string> =>
      unlessAborted(this.tokens.get(ctx, credential, rejected), signal).catch(failSignIn);
    const token = await getToken();
    const reply = await sendWith(token);
    return reply.status === 401 && !reply.wasRedirected ? sendWith(await getToken(token)) : reply;
  }
}

function showRequest({ method, body, ...request }: RenderedRequest, credential?: Credential): Json {
  const [url, headers] = credential
    ? sign(request.url, request.headers, { ...signatureOf(credential.signIn), secret: MASK })
    : [request.url, request.headers];
  const joined = new Map<string, string>();
  for (const { key, value } of headers)
    joined.set(key, joined.has(key) ? `${joined.get(key)}, ${value}` : value);
  return { method, url, headers: Object.fromEntries(joined), body };
}

function describeStatus({ status, wasRedirected }: Reply, { method }: OutboundRequest): string {
  if (!wasRedirected || method === 'GET' || method === 'HEAD') return `HTTP ${status}`;
  return `HTTP ${status} after a redirect. The ${method} itself may have taken effect`;
}

function readReply(reply: Reply, trace: Trace): Output {
  const { status, headers, body, truncated } = reply;
  Object.assign(trace, {
    httpStatus: status,
    responseHeaders: headers,
    contentLength: body.length,
    truncated,
  });
  if (body.length === 0) return null;
  if (!isBinary(reply)) {
    const value = valueOf(reply);
    return truncated && typeof value === 'string' ? trace.masker.trimCutEnd(value) : value;
  }
  trace.isBinary = true;
  const contentType = trace.masker.text(mediaTypeOf(reply)) || 'application/octet-stream';
  return { contentType, base64: trace.masker.bytes(body).toString('base64') };
}

export const failRun =
  (trace: Trace) =>
  (error: unknown): never => {
    if (error instanceof EgressBlockedError) throw new RunFailure('egress_blocked', error.message);
    if (!(error instanceof RedirectError)) throw new RunFailure('network_error', messageOf(error));
    trace.httpStatus = error.status;
    throw new RunFailure('http_error', error.message);
  };

function failSignIn(error: unknown): never {
  if (!(error instanceof TokenError)) throw error;
  if (error.cause instanceof EgressBlockedError) throw new RunFailure('egress_blocked', error.message);
  throw new RunFailure(error.status ? 'http_error' : 'network_error', error.message);
}
