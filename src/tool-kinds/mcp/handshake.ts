import type { FetchLike } from '@modelcontextprotocol/client';
import { messageOf } from '../../common/errors.js';
import { SESSION_HEADER } from '../../common/mcp-header.js';
import { VERSION } from '../../platform/config/package.js';
import { textOf } from '../../platform/egress/decode-reply.js';
import { RunFailure } from '../run-failure.js';
import { Link } from './link.js';
import { type Answer, RpcExchange } from './rpc-exchange.js';

/** What a handshake settles. */
export interface Terms {
  version: string;
  /** From 2026-07-28 on, each request stands alone. */
  isModern: boolean;
  sessionId?: string;
}

export const CLIENT_INFO = { name: 'toolyard', version: VERSION };

const TIMEOUT_MS = 30_000;
const MAX_REPLY_BYTES = 1024 * 1024;
const PASSED_ON = /^mcp-/;

/** The server answered with an HTTP error, or with a JSON-RPC one. */
export class Rejection extends RunFailure {
  constructor(readonly answer: Answer) {
    super(
      answer.message?.error && answer.reply.status < 401 ? 'tool_error' : 'http_error',
      describeRejection(answer),
    );
  }
}

function describeRejection({ reply: { status, headers }, message }: Answer): string {
  const said = message?.error && `MCP error ${message.error.code}: ${message.error.message}`;
  const challenge = headers['www-authenticate'] ?? '';
  const scope = /insufficient_scope/.test(challenge) && /\bscope="([^"]{1,1000})"/.exec(challenge)?.[1];
  return [
    status >= 300 && `HTTP ${status}`,
    said,
    scope && `The MCP server wants the scope "${scope}". Connect it again with that among its scopes`,
    status === 401 &&
      'The MCP server wants a sign-in. Connect it if it uses OAuth, or else give it a credential with its token',
    (status === 404 || status === 405) &&
      !said &&
      "Check the server's URL, which usually ends in /mcp. The older transport, at /sse, is not supported",
  ]
    .filter(Boolean)
    .join('. ');
}

/** Has the official client agree on a revision, and open a session where that revision has them. */
export function shakeHands(link: Link, isKnownLegacy = false): Promise<Terms> {
  return link.within(TIMEOUT_MS, MAX_REPLY_BYTES, async (limits) => {
    // Loaded on first use, since many installations call no MCP server.
    const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
    // Our own error is kept here, since the official client wraps what `fetch` throws and rewords HTTP errors.
    let cause: Error | undefined;
    const fetch: FetchLike = async (_, { method, headers, body } = {}) => {
      // The client's GET for a stream of notifications is refused, since we listen only during a call.
      if (method !== 'POST') return new Response(null, { status: 405 });
      const given = [...new Headers(headers)].flatMap(([key, value]) =>
        PASSED_ON.test(key) ? { key, value } : [],
      );
      const request = JSON.parse(body as string) as { id?: string | number; method: string };
      const answer = await new RpcExchange(link, link.senderWithin(limits), given, request)
        .send()
        .catch((error: Error) => {
          throw (cause = error);
        });
      cause = answer.reply.status >= 300 || answer.message?.error ? new Rejection(answer) : undefined;
      return toResponse(answer, request);
    };
    const transport = new StreamableHTTPClientTransport(new URL('http://guarded.invalid'), { fetch });
    const client = new Client(CLIENT_INFO, {
      versionNegotiation: { mode: isKnownLegacy ? 'legacy' : 'auto' },
    });
    try {
      await client.connect(transport, { signal: limits.signal.native });
      const { protocolVersion: version = '', sessionId } = transport;
      return { version, isModern: client.getProtocolEra() === 'modern', sessionId };
    } catch (error) {
      throw (
        cause ?? new RunFailure('http_error', `The handshake with the MCP server failed: ${messageOf(error)}`)
      );
    } finally {
      await client.close();
    }
  });
}

function toResponse(
  { reply, message }: Answer,
  { id, method }: { id?: string | number; method: string },
): Response {
  if (reply.status < 300 && !message) return new Response(null, { status: 202 });
  const sessionId = reply.headers[SESSION_HEADER];
  const headers = { 'content-type': 'application/json', ...(sessionId && { [SESSION_HEADER]: sessionId }) };
  // Some older servers crash on a method that they do not know. They are then tried in the older way.
  const isCrash = method === 'server/discover' && reply.status >= 500;
  if (reply.status >= 300)
    return new Response(textOf(reply), {
      status: isCrash || reply.status < 400 ? 400 : Math.min(reply.status, 599),
      headers,
    });
  const outcome = message?.error ? `"error":${JSON.stringify(message.error)}` : `"result":${message?.result}`;
  return new Response(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`, { headers });
}
