import { Injectable } from '@nestjs/common';
import type { Credential } from '../../catalog/credentials/credential.js';
import { CredentialsService } from '../../catalog/credentials/credentials.service.js';
import { coversOrigin } from '../../catalog/credentials/origins.js';
import { maskedSignatureOf, secretsOf, sign } from '../../catalog/credentials/signature.js';
import type { Json } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import { Egress } from '../../platform/egress/egress.js';
import type { OutboundRequest, Reply } from '../../platform/egress/exchange.js';
import { RateLimits } from '../../platform/egress/rate-limits.js';
import { isSentToSignIn } from '../../platform/egress/sign-in-page.js';
import { NotFoundError } from '../../platform/errors/errors.js';
import { FileStore } from '../../run-store/files/file-store.js';
import type { RenderedRequest } from '../../templates/compile-request.js';
import { isRead } from '../../templates/definition.js';
import type { OpenGrant } from '../../users/grants.service.js';
import type { Call, Executor, Limits, Outcome, Plan } from '../executor.js';
import { RateTurns } from '../rate-turns.js';
import { RequiredGrants } from '../required-grants.js';
import { RunFailure } from '../run-failure.js';
import type { HttpDefinition } from './http-kind.js';
import { renderCall } from './render-call.js';
import { pickHeaders } from './reply-rules.js';
import { Sender } from './sender.js';
import { SignedCalls } from './signed-calls.js';

interface HttpPlan extends Plan {
  outbound: OutboundRequest;
  credential?: Credential;
  grant?: OpenGrant;
  isGraphql: boolean;
}

@Injectable()
export class HttpExecutor implements Executor<HttpDefinition, HttpPlan> {
  constructor(
    private readonly egress: Egress,
    private readonly credentials: CredentialsService,
    private readonly signedCalls: SignedCalls,
    private readonly grants: RequiredGrants,
    private readonly rateLimits: RateLimits,
    private readonly files: FileStore,
  ) {}

  async prepare(call: Call<HttpDefinition>): Promise<HttpPlan> {
    const { tool, origin, credentials } = call.request;
    const { outbound, shown, isGraphql } = renderCall(call, this.files);
    const id = tool.credentialId;
    const stored =
      id === null ? undefined : await this.getCredential(call.ctx, credentials?.[id] ?? id, outbound);
    const grant =
      stored?.signIn.perUser && !origin.isSample ? await this.grants.require(call, stored) : undefined;
    const credential = stored && grant ? { ...stored, signIn: grant.signIn } : stored;
    if (credential) call.masker.add(secretsOf(credential.signIn));
    const hasSideEffects = !isRead(outbound.method);
    return {
      hasSideEffects,
      shown: showRequest(shown, credential),
      outbound,
      credential,
      grant,
      isGraphql,
    };
  }

  /** Of a credential only the id counts, so that its secret can be rotated while a run waits. */
  identify(_: Call, { outbound, credential }: HttpPlan): unknown {
    return [outbound, credential?.id];
  }

  async perform(
    call: Call<HttpDefinition>,
    { outbound, credential, grant, isGraphql }: HttpPlan,
    limits: Limits,
  ): Promise<Outcome> {
    const turns = RateTurns.of(this.rateLimits, call.request.tool, limits, credential);
    const sender = new Sender(this.egress, call, limits, turns);
    try {
      const reply = await (credential
        ? this.signedCalls.send({ call, credential, grant, request: outbound, sender, limits })
        : sender.send(outbound));
      const problem = findProblem(outbound, reply);
      const { errorWhen, errorFilter, exposeHeaders } = call.request.tool.definition;
      return {
        delivery: sender.delivery,
        error: problem === undefined ? undefined : new RunFailure('http_error', problem),
        result: { body: reply },
        errorRules: { errorWhen, errorFilter, isGraphql },
        headers: pickHeaders(reply, exposeHeaders),
        wasDeclined: sender.wasDeclined,
        attempts: sender.attempts,
        httpStatus: reply.status,
        responseHeaders: reply.headers,
        contentLength: reply.body.length,
        finalUrl: reply.finalUrl,
        sourceUrl: outbound.origin + outbound.path,
        truncated: reply.truncated,
      };
    } catch (error) {
      const { delivery, wasDeclined, attempts, httpStatus } = sender;
      return { delivery, error, wasDeclined, attempts, httpStatus };
    }
  }

  private async getCredential(ctx: Context, id: number, { origin }: OutboundRequest): Promise<Credential> {
    const credential = await this.credentials.get(ctx, id).catch((error: unknown) => {
      throw error instanceof NotFoundError
        ? new RunFailure('missing_environment', `Credential ${id} no longer exists`)
        : error;
    });
    if (!credential.isComplete) throw RunFailure.lacking(`Credential "${credential.name}"`, ['credentialId']);
    if (coversOrigin(credential.origins, origin)) return credential;
    throw new RunFailure(
      'egress_blocked',
      `Credential "${credential.name}" may not go to ${origin}. Add that to its origins`,
    );
  }
}

function showRequest({ method, body, ...request }: RenderedRequest, credential?: Credential): Json {
  const [url, headers] = credential
    ? sign(request.url, request.headers, maskedSignatureOf(credential.signIn))
    : [request.url, request.headers];
  const joined = new Map<string, string>();
  for (const { key, value } of headers)
    joined.set(key, joined.has(key) ? `${joined.get(key)}, ${value}` : value);
  return { method, url, headers: Object.fromEntries(joined), body };
}

function findProblem(request: OutboundRequest, reply: Reply): string | undefined {
  const { method } = request;
  const { status, finalUrl } = reply;
  const doubt = isRead(method) ? '' : `. The ${method} itself may have taken effect`;
  if (status >= 400) return finalUrl && doubt ? `HTTP ${status} after a redirect${doubt}` : `HTTP ${status}`;
  if (!isSentToSignIn(request, reply)) return undefined;
  return `The server redirected to a sign-in page, at ${finalUrl?.split('?')[0]}. Check the tool's credential${doubt}`;
}
