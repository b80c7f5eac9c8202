import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { credentialIdOf } from '../../catalog/mcp-servers/mcp-server.js';
import { McpServersService } from '../../catalog/mcp-servers/mcp-servers.service.js';
import { unlessAborted } from '../../common/abort.js';
import { type JsonObject, stringifyJson } from '../../common/json.js';
import { mapValues } from '../../common/lists.js';
import { encodeHeaderValue, SESSION_HEADER } from '../../common/mcp-header.js';
import type { Context } from '../../platform/auth/context.js';
import { RateLimits } from '../../platform/egress/rate-limits.js';
import { MASK } from '../../templates/secret-places.js';
import type { Call, Executor, Limits, Outcome, Plan } from '../executor.js';
import { Sender } from '../outbound/sender.js';
import { showRequest } from '../outbound/show-request.js';
import { RateTurns } from '../rate-turns.js';
import { RequiredGrants } from '../required-grants.js';
import { RunFailure } from '../run-failure.js';
import { Rejection } from './handshake.js';
import { Link, Links } from './link.js';
import type { McpDefinition } from './mcp-kind.js';
import { type Answer, NoAnswer } from './rpc-exchange.js';
import { UpstreamSessions } from './upstream-sessions.js';
import { findParamHeaders, type ParamHeader, toParamHeaders } from './wire-headers.js';

interface McpPlan extends Plan {
  link: Link;
  params: { name: string; arguments: JsonObject };
}

// A server of 2026 may put a call off, and ask for it to be sent again with a note of how far it got.
const MAX_ROUNDS = 10;
const ROUND_PAUSE_MS = 250;
const UNSUPPORTED_VERSION = -32_022;
const MISSING_CAPABILITY = -32_021;
const SESSION_NOT_FOUND = -32_001;
const NOTHING_TO_ASK = 'Toolyard offers a server no sampling, elicitation or roots';

const paramHeaders = new WeakMap<McpDefinition, ParamHeader[]>();

@Injectable()
export class McpExecutor implements Executor<McpDefinition, McpPlan> {
  constructor(
    private readonly servers: McpServersService,
    private readonly links: Links,
    private readonly sessions: UpstreamSessions,
    private readonly rateLimits: RateLimits,
    private readonly grants: RequiredGrants,
  ) {}

  readDefaults(_: Context, { arguments: declared }: McpDefinition): Promise<JsonObject> {
    const defaults = declared.flatMap(({ name, schema }) =>
      schema?.default === undefined ? [] : [[name, schema.default]],
    );
    return Promise.resolve(Object.fromEntries(defaults) as JsonObject);
  }

  async prepare(call: Call<McpDefinition>): Promise<McpPlan> {
    const { tool } = call.request;
    const { mcpServerId, mcpTool: name, readOnly } = tool.definition;
    const server = await this.servers.get(call.ctx, mcpServerId);
    const link = await this.links.open(call, server, credentialIdOf(tool, server));
    const params = { name, arguments: Object.fromEntries(call.arguments) };
    const masked = mapValues(params.arguments, (value, argument) =>
      call.secretNames.has(argument) ? MASK : value,
    );
    const body = stringifyJson({ method: 'tools/call', params: { name, arguments: masked } });
    const { url, headers } = link.shown;
    const shown = showRequest({ method: 'POST', url, headers, body }, link.signer.credential);
    return { hasSideEffects: !readOnly, shown, link, params };
  }

  identify(_: Call, { link: { server, signer }, params }: McpPlan): unknown {
    return [server.url, server.headers, params, signer.credential?.id];
  }

  async perform(call: Call<McpDefinition>, plan: McpPlan, limits: Limits): Promise<Outcome> {
    const { link } = plan;
    const sender = link.senderWithin(
      limits,
      RateTurns.of(this.rateLimits, call.request.tool, limits, link.signer.credential),
    );
    sender.recheck = () => this.grants.requireStill(call, link.signer);
    const asked: string[] = [];
    let outcome: Omit<Outcome, 'delivery'>;
    try {
      const answer = await this.converse(call, plan, sender, asked);
      // Whatever its status, an error that answers this very call may come from a tool that has run.
      if (answer.message?.id !== undefined) sender.wasDeclined = false;
      outcome = toOutcome(answer);
    } catch (error) {
      if (error instanceof NoAnswer && sender.attempts > 0) sender.delivery = 'UNKNOWN';
      outcome = {
        error,
        httpStatus: error instanceof Rejection ? error.answer.reply.status : sender.httpStatus,
      };
    }
    if (asked.length > 0) noteRefusal(outcome, asked);
    return {
      delivery: sender.delivery,
      wasDeclined: sender.wasDeclined,
      attempts: sender.attempts,
      ...outcome,
    };
  }

  private async converse(
    call: Call<McpDefinition>,
    { link, params }: McpPlan,
    sender: Sender,
    asked: string[],
  ): Promise<Answer> {
    const { signal } = sender.limits;
    const headers = [
      { key: 'mcp-name', value: encodeHeaderValue(params.name) },
      ...toParamHeaders(paramHeadersOf(call.request.tool.definition), params.arguments),
    ];
    let session = await unlessAborted(this.sessions.get(call, link), signal);
    // A handshake may have taken seconds.
    await sender.recheck?.();
    const send = (sent: JsonObject): Promise<Answer> =>
      session.request(link, sender, { method: 'tools/call', params: sent, headers }, asked);

    let answer = await send(params);
    if (mayBeForgotten(answer)) {
      sender.hasTurn = true;
      const { terms } = session;
      session = await unlessAborted(this.sessions.get(call, link, session), signal);
      if (terms.sessionId !== undefined || terms.version !== session.terms.version)
        answer = await send(params);
    }
    for (let round = 1; ; round++) {
      const unfinished = answer.message?.call?.unfinished;
      if (!unfinished) return answer;
      asked.push(...unfinished.asked);
      if (unfinished.asked.length === 0) sender.delivery = 'UNKNOWN';
      const mayGoOn = session.terms.isModern && unfinished.requestState !== undefined && round < MAX_ROUNDS;
      if (unfinished.asked.length > 0 || !mayGoOn)
        throw new RunFailure('tool_error', 'The MCP server did not finish the call');
      sender.hasTurn = true;
      await sleep(ROUND_PAUSE_MS, undefined, { signal: signal.native });
      answer = await send({ ...params, requestState: unfinished.requestState as string });
    }
  }
}

function paramHeadersOf(definition: McpDefinition): ParamHeader[] {
  if (!paramHeaders.has(definition)) paramHeaders.set(definition, findParamHeaders(definition.arguments));
  return paramHeaders.get(definition) as ParamHeader[];
}

/**
 * Whether the server may have lost our session. The protocol says 404 for that, but many servers answer 400,
 * as does a server that now speaks another revision.
 */
function mayBeForgotten({ reply: { status, finalMethod }, message }: Answer): boolean {
  if ((status !== 400 && status !== 404) || finalMethod === 'GET') return false;
  const { id, error } = message ?? {};
  return (
    id === undefined ||
    error?.code === UNSUPPORTED_VERSION ||
    (status === 404 && error?.code === SESSION_NOT_FOUND)
  );
}

function toOutcome(answer: Answer): Omit<Outcome, 'delivery'> {
  const { reply, message } = answer;
  const { status: httpStatus, headers: responseHeaders } = reply;
  // Whoever has the id may be able to use the session.
  delete responseHeaders[SESSION_HEADER];
  if (!message || message.error) {
    const error = new Rejection(answer);
    if (message?.error?.code === MISSING_CAPABILITY) error.message += `. ${NOTHING_TO_ASK}`;
    return { error, httpStatus, responseHeaders, result: message ? undefined : { body: reply } };
  }
  if (!message.call) throw new NoAnswer('http_error', "The MCP server's answer is no result of a tool call");
  const { encoding, contentType, isError, bytesSizes } = message.call;
  const body = Buffer.from(message.call.body, encoding);
  return {
    error: isError ? new RunFailure('tool_error', 'The tool reported an error') : undefined,
    result: { body: { headers: { 'content-type': contentType }, body, truncated: false } },
    httpStatus,
    responseHeaders,
    contentLength: body.length,
    bytesSizes,
  };
}

function noteRefusal(outcome: Omit<Outcome, 'delivery'>, asked: string[]): void {
  const note = `The MCP server asked for ${[...new Set(asked)].slice(0, 5).join(' and ')}, and was refused. ${NOTHING_TO_ASK}`;
  const { error } = outcome;
  if (error instanceof RunFailure)
    outcome.error = new RunFailure(error.code, `${error.message}. ${note}`, error.extra);
  else outcome.partialErrors = [note];
}
