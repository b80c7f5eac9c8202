import { codeOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { SESSION_HEADER } from '../../common/mcp-header.js';
import { startMcpSpan } from '../../platform/observe/mcp-span.js';
import { tracing } from '../../platform/observe/tracing.js';
import type { Header } from '../../templates/definition.js';
import { Sender } from '../outbound/sender.js';
import { CLIENT_INFO, type Terms } from './handshake.js';
import { Link } from './link.js';
import { type Answer, RpcExchange } from './rpc-exchange.js';

const META = 'io.modelcontextprotocol';

export interface RpcRequest {
  method: string;
  params: JsonObject;
  /** The 2026 revision repeats some of the params in headers. */
  headers?: Header[];
}

/** Requests to one server under the terms of one handshake. */
export class UpstreamSession {
  private readonly headers: Header[];
  private readonly meta?: JsonObject;
  // Request ids start above 10, since the handshake has used the lowest ones.
  private lastId = 10;
  private inFlight = 0;
  private closer?: Link;

  constructor(readonly terms: Terms) {
    const { version, isModern, sessionId } = terms;
    this.headers = [{ key: 'mcp-protocol-version', value: version }];
    if (sessionId) this.headers.push({ key: SESSION_HEADER, value: sessionId });
    if (isModern)
      this.meta = {
        [`${META}/protocolVersion`]: version,
        [`${META}/clientInfo`]: CLIENT_INFO,
        [`${META}/clientCapabilities`]: {},
      };
  }

  /** What the server asks of the client meanwhile is refused, and added to `asked`. */
  async request(
    link: Link,
    sender: Sender,
    { method, params, headers = [] }: RpcRequest,
    asked: string[] = [],
  ): Promise<Answer> {
    const { meta } = this;
    const id = ++this.lastId;
    const { trace: outer } = sender;
    const span =
      outer &&
      tracing.tracer &&
      startMcpSpan(tracing.tracer, 'CLIENT', outer, { id, method, tool: params.name as string | undefined });
    const _meta = span
      ? { ...meta, traceparent: span.trace.traceparent, tracestate: span.trace.tracestate }
      : meta;
    const message = { jsonrpc: '2.0', id, method, params: _meta ? { _meta, ...params } : params };
    const exchange = new RpcExchange(link, sender, this.headers, message);
    this.inFlight++;
    sender.trace = span?.trace ?? outer;
    try {
      const answer = await exchange.send(meta && [{ key: 'mcp-method', value: method }, ...headers]);
      span?.end(
        { 'mcp.protocol.version': this.terms.version },
        answer.message?.error && String(answer.message.error.code),
      );
      return answer;
    } catch (error) {
      span?.end({}, codeOf(error) ?? '_OTHER');
      // From 2026 on, closing the connection is the way to cancel.
      if (
        !meta &&
        sender.delivery !== 'NOT_SENT' &&
        (sender.limits.signal.aborted || codeOf(error) === 'resource_limit')
      )
        link.tell('POST', this.headers, { method: 'notifications/cancelled', params: { requestId: id } });
      throw error;
    } finally {
      sender.trace = outer;
      asked.push(...exchange.asked);
      if (--this.inFlight === 0 && this.closer) this.close(this.closer);
    }
  }

  /** Tells the server that the session is over, once its requests are. */
  close(link: Link): void {
    this.closer = this.inFlight > 0 ? link : undefined;
    if (!this.closer && this.terms.sessionId) link.tell('DELETE', this.headers);
  }
}
