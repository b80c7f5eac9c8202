import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createParser } from 'eventsource-parser';
import { messageOf } from '../common/errors.js';
import { tryParseJson } from '../common/json.js';
import { encodeHeaderValue, SESSION_HEADER } from '../common/mcp-header.js';
import { findService } from './client.js';
import { plain } from './output.js';

/** As much of a message as the bridge looks at. The text itself is passed on, so that numbers keep their digits. */
interface Peeked {
  id?: string | number;
  method?: string;
  params?: { name?: unknown; requestId?: unknown; _meta?: Record<string, unknown> };
}

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const [PARSE_ERROR, SERVER_ERROR] = [-32_700, -32_000];
const GOODBYE_MS = 5000;

/** Passes MCP between standard input and output and an agent's address, until the input ends. */
export async function bridge(agentId: string): Promise<void> {
  const { baseUrl, apiKey } = findService();
  const url = `${baseUrl.replace(/(?<!\/)\/+$/, '')}/public/v1/agents/${encodeURIComponent(agentId)}/mcp`;
  const relay = new Relay(url, apiKey);
  const lines = createInterface({ input: process.stdin, crlfDelay: Infinity });
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]).then(() => lines.close());
  const passing = new Set<Promise<void>>();
  for await (const line of lines) {
    if (line.trim() === '') continue;
    const done = relay.pass(line.trim()).finally(() => passing.delete(done));
    passing.add(done);
  }
  await Promise.race([Promise.all(passing), stopped]);
  await relay.end();
}

class Relay {
  private sessionId?: string;
  /** The client's `initialize`, to open another session with if this one ends. */
  private greeting?: string;
  /** Messages wait for a session that is being opened. */
  private opening?: Promise<unknown>;
  private readonly cancellers = new Map<unknown, AbortController>();

  constructor(
    private readonly url: string,
    private readonly apiKey: string,
  ) {}

  async pass(line: string): Promise<void> {
    let message: Peeked;
    try {
      message = (JSON.parse(line) as Peeked | null) ?? {};
    } catch {
      return writeError(null, PARSE_ERROR, 'The line is not JSON');
    }
    const { id, method, params } = message;
    if (method === 'notifications/cancelled') this.cancellers.get(params?.requestId)?.abort();
    const canceller = new AbortController();
    if (id !== undefined) this.cancellers.set(id, canceller);
    try {
      const response = await (method === 'initialize'
        ? this.open(line)
        : this.send(line, message, canceller.signal));
      for (const answer of await readMessages(response)) process.stdout.write(`${answer}\n`);
    } catch (error) {
      if (canceller.signal.aborted) return;
      const { cause } = error as Error;
      const problem = cause
        ? `No answer from ${this.url}: ${messageOf(cause)}. A call may have taken effect`
        : messageOf(error);
      console.error(plain(problem));
      for (const each of [message].flat())
        if (each?.id !== undefined) writeError(each.id, SERVER_ERROR, problem);
    } finally {
      this.cancellers.delete(id);
    }
  }

  async end(): Promise<void> {
    if (!this.sessionId) return;
    await this.fetch(
      { method: 'DELETE', signal: AbortSignal.timeout(GOODBYE_MS) },
      { [SESSION_HEADER]: this.sessionId },
    ).catch(() => undefined);
  }

  private open(greeting: string): Promise<Response> {
    this.greeting = greeting;
    const opening = this.fetch({ body: greeting }).then((response) => {
      this.sessionId = response.headers.get(SESSION_HEADER) ?? this.sessionId;
      return response;
    });
    this.opening = opening.catch(() => undefined);
    return opening;
  }

  private async send(
    body: string,
    { method = '', params }: Peeked,
    signal: AbortSignal,
    isRetry = false,
  ): Promise<Response> {
    const version = params?._meta?.[VERSION_KEY];
    if (typeof version === 'string') {
      const named = typeof params?.name === 'string' && { 'mcp-name': encodeHeaderValue(params.name) };
      return this.fetch(
        { body, signal },
        { 'mcp-protocol-version': version, 'mcp-method': method, ...named },
      );
    }
    const { opening } = this;
    await opening;
    const response = await this.fetch(
      { body, signal },
      this.sessionId ? { [SESSION_HEADER]: this.sessionId } : {},
    );
    if (response.status !== 404 || !this.greeting || isRetry) return response;
    // The session has ended and nothing was run. A client on standard input has no way to start another.
    if (this.opening === opening) void this.open(this.greeting).catch(() => undefined);
    return this.send(body, { method, params }, signal, true);
  }

  private fetch(init: RequestInit, headers: Record<string, string> = {}): Promise<Response> {
    const usual = { authorization: `Bearer ${this.apiKey}`, accept: 'application/json, text/event-stream' };
    return fetch(this.url, { method: 'POST', ...init, headers: { ...usual, ...headers } });
  }
}

/** Throws for a refusal that is not in JSON-RPC's own words, such as that of a wrong key. */
async function readMessages(response: Response): Promise<string[]> {
  const text = await response.text();
  if (response.headers.get('content-type')?.startsWith('text/event-stream')) {
    const messages: string[] = [];
    createParser({ onEvent: ({ data }) => messages.push(data) }).feed(text);
    return messages;
  }
  if (response.ok && text === '') return [];
  const body = tryParseJson(text) as { jsonrpc?: string; error?: { message?: string } } | undefined;
  if (body?.jsonrpc || Array.isArray(body)) return [text];
  throw new Error(
    `Toolyard answered HTTP ${response.status}: ${body?.error?.message ?? 'the reply is not MCP'}`,
  );
}

function writeError(id: Peeked['id'] | null, code: number, message: string): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } })}\n`);
}
