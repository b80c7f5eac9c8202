import { Injectable } from '@nestjs/common';
import { Egress } from '../../platform/egress/egress.js';
import type { OutboundRequest, Reply } from '../../platform/egress/exchange.js';
import { RateLimits } from '../../platform/egress/rate-limits.js';
import { isSentToSignIn } from '../../platform/egress/sign-in-page.js';
import { FileStore } from '../../run-store/files/file-store.js';
import { isRead } from '../../templates/definition.js';
import type { Call, Executor, Limits, Outcome, Plan } from '../executor.js';
import { Sender } from '../outbound/sender.js';
import { showRequest } from '../outbound/show-request.js';
import { SignedCalls, type Signer } from '../outbound/signed-calls.js';
import { RateTurns } from '../rate-turns.js';
import { RequiredGrants } from '../required-grants.js';
import { RunFailure } from '../run-failure.js';
import type { HttpDefinition } from './http-kind.js';
import { renderCall } from './render-call.js';
import { pickHeaders } from './reply-rules.js';

interface HttpPlan extends Plan {
  outbound: OutboundRequest;
  signer: Signer;
  isGraphql: boolean;
}

@Injectable()
export class HttpExecutor implements Executor<HttpDefinition, HttpPlan> {
  constructor(
    private readonly egress: Egress,
    private readonly signedCalls: SignedCalls,
    private readonly rateLimits: RateLimits,
    private readonly files: FileStore,
    private readonly grants: RequiredGrants,
  ) {}

  async prepare(call: Call<HttpDefinition>): Promise<HttpPlan> {
    const { outbound, shown, isGraphql } = renderCall(call, this.files);
    const signer = await this.signedCalls.findSigner(call, call.request.tool.credentialId, outbound.origin);
    const hasSideEffects = !isRead(outbound.method);
    return { hasSideEffects, shown: showRequest(shown, signer.credential), outbound, signer, isGraphql };
  }

  /** Of a credential only the id counts, so that its secret can be rotated while a run waits. */
  identify(_: Call, { outbound, signer }: HttpPlan): unknown {
    return [outbound, signer.credential?.id];
  }

  async perform(
    call: Call<HttpDefinition>,
    { outbound, signer, isGraphql }: HttpPlan,
    limits: Limits,
  ): Promise<Outcome> {
    const turns = RateTurns.of(this.rateLimits, call.request.tool, limits, signer.credential);
    const sender = new Sender(this.egress, call, limits, turns);
    sender.recheck = () => this.grants.requireStill(call, signer);
    try {
      const reply = await this.signedCalls.send(call, signer, sender, outbound);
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
}

function findProblem(request: OutboundRequest, reply: Reply): string | undefined {
  const { method } = request;
  const { status, finalUrl } = reply;
  const doubt = isRead(method) ? '' : `. The ${method} itself may have taken effect`;
  if (status >= 400) return finalUrl && doubt ? `HTTP ${status} after a redirect${doubt}` : `HTTP ${status}`;
  if (!isSentToSignIn(request, reply)) return undefined;
  return `The server redirected to a sign-in page, at ${finalUrl?.split('?')[0]}. Check the tool's credential${doubt}`;
}
