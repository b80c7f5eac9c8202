import { Injectable } from '@nestjs/common';
import type { Credential } from '../../catalog/credentials/credential.js';
import { CredentialsService } from '../../catalog/credentials/credentials.service.js';
import { OAuthTokensService } from '../../catalog/credentials/oauth-tokens.service.js';
import { coversOrigin } from '../../catalog/credentials/origins.js';
import { TokenError } from '../../catalog/credentials/request-token.js';
import type { HttpDefinition } from '../../catalog/tools/tool.js';
import { Abort, unlessAborted } from '../../common/abort.js';
import { messageOf } from '../../common/errors.js';
import type { Json } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import { BadReplyError } from '../../platform/egress/content-codings.js';
import { EgressBlockedError } from '../../platform/egress/dial.js';
import { Egress } from '../../platform/egress/egress.js';
import type { OutboundRequest, Reply } from '../../platform/egress/exchange.js';
import { isSentToSignIn } from '../../platform/egress/sign-in-page.js';
import { NotFoundError } from '../../platform/errors/errors.js';
import type { RenderedRequest } from '../../templates/compile-request.js';
import { MASK } from '../../templates/secret-places.js';
import type { Action, Trace } from '../../runs/job.js';
import { RunFailure } from '../run-failure.js';
import type { CallValues, Executor, ToolCall } from '../../runs/tool-call.js';
import { noteSent } from './note-sent.js';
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
      perform: async (signal, allowance) => {
        const send: Send = (request) =>
          withRetries(policy, trace, { signal, allowance }, () => {
            trace.attempts++;
            noteSent(trace.masker, request);
            return this.egress.send(ctx.account.allowList, request, { signal, allowance, progress: trace });
          }).catch(failRun(trace));
        const reply = await (credential
          ? this.sendSigned(ctx, credential, outbound, send, trace, signal)
          : send(outbound));
        noteReply(reply, trace);
        const problem = findProblem(outbound, reply);
        if (problem) throw new RunFailure('http_error', problem, { result: { body: reply } });
        return { body: reply };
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
    return reply.status === 401 && !reply.finalUrl ? sendWith(await getToken(token)) : reply;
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

function findProblem(request: OutboundRequest, reply: Reply): string | undefined {
  const { method } = request;
  const { status, finalUrl } = reply;
  const doubt = method === 'GET' || method === 'HEAD' ? '' : `. The ${method} itself may have taken effect`;
  if (status >= 400) return finalUrl && doubt ? `HTTP ${status} after a redirect${doubt}` : `HTTP ${status}`;
  if (!isSentToSignIn(request, reply)) return undefined;
  return `The server redirected to a sign-in page, at ${finalUrl?.split('?')[0]}. Check the tool's credential${doubt}`;
}

function noteReply({ status, headers, body, truncated, finalUrl }: Reply, trace: Trace): void {
  Object.assign(trace, {
    httpStatus: status,
    responseHeaders: headers,
    contentLength: body.length,
    truncated,
    finalUrl,
  });
}

export const failRun =
  (trace: Trace) =>
  (error: unknown): never => {
    if (error instanceof EgressBlockedError) throw new RunFailure('egress_blocked', error.message);
    if (!(error instanceof BadReplyError)) throw new RunFailure('network_error', messageOf(error));
    trace.httpStatus = error.status;
    throw new RunFailure('http_error', error.message);
  };

function failSignIn(error: unknown): never {
  if (!(error instanceof TokenError)) throw error;
  if (error.cause instanceof EgressBlockedError) throw new RunFailure('egress_blocked', error.message);
  throw new RunFailure(error.status ? 'http_error' : 'network_error', error.message);
}
