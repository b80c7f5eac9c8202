import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../common/errors.js';
import { stringifyJson } from '../../common/json.js';
import { SESSION_HEADER } from '../../common/mcp-header.js';
import { cutText } from '../../common/text.js';
import { mediaTypeOf, textOf } from '../../platform/egress/decode-reply.js';
import { MAX_REPLY_BYTES, type Reply } from '../../platform/egress/exchange.js';
import type { Header } from '../../templates/definition.js';
import { Sender } from '../outbound/sender.js';
import { RunFailure } from '../run-failure.js';
import { answers, EventStream, isEventStream, MAX_EVENTS } from './event-stream.js';
import { Link } from './link.js';
import { MessageReader } from './message-reader.js';
import type { RpcMessage } from './read-message.js';

// The most requests that a server may send us during one call. More would only keep the call busy.
const MAX_ASKED = 16;
const RESUME_AFTER_MS = { least: 100, most: 30_000 };
const METHOD_NOT_FOUND = -32_601;

const NOT_MCP = "The MCP server's reply is no JSON-RPC answer to the request";
const LOST = 'The MCP server closed the connection before it answered';
/** Stands for a reply that broke off after the answer had come. */
const BROKEN_STREAM: Reply = { status: 200, headers: {}, body: Buffer.alloc(0), truncated: false };

export interface Answer {
  reply: Reply;
  /** Absent where the reply is an HTTP error with no message in it, or no answer was asked for. */
  message?: RpcMessage;
}

/** A request reached the server, or may have, and no answer to it could be read. */
export class NoAnswer extends RunFailure {}

/** Sends one JSON-RPC message, and reads its answer from JSON or from a stream of events. It never sends it twice. */
export class RpcExchange {
  /** What the server asked of the client meanwhile, all of which was refused. */
  readonly asked: string[] = [];
  private requests = 0;
  private readonly stream: EventStream;

  constructor(
    private readonly link: Link,
    private readonly sender: Sender,
    /** The headers that every request of the session carries. */
    private readonly sessionHeaders: Header[],
    private readonly request: { id?: string | number; method: string },
  ) {
    this.stream = new EventStream(
      request.id,
      sender.limits.maxBytes ?? MAX_REPLY_BYTES,
      (text) => this.read(text),
      (message) => this.refuse(message),
    );
  }

  async send(ownHeaders: Header[] = []): Promise<Answer> {
    const { link, sender, stream, request } = this;
    const headers = [...this.sessionHeaders, ...ownHeaders];
    let reply = await link
      .send(sender, 'POST', headers, stringifyJson(request), stream.watch)
      .catch((error: unknown) => this.unlessResumable(error));
    if (reply && (request.id === undefined || !isEventStream(reply))) return this.readWhole(reply);

    for (;;) {
      await stream.settled();
      if (stream.answer) {
        sender.delivery = 'ANSWERED';
        return { reply: reply ?? BROKEN_STREAM, message: stream.answer };
      }
      sender.delivery = 'UNKNOWN';
      sender.limits.signal.throwIfAborted();
      this.requireResumable(reply);
      reply = await this.resume();
    }
  }

  private async readWhole(reply: Reply): Promise<Answer> {
    const isAccepted = reply.status < 300;
    if (isAccepted && this.request.id === undefined) return { reply };
    if (isAccepted && reply.truncated) throw this.tooLarge();
    const message = await this.read(textOf(reply));
    if (message && answers(message, this.request.id) && (isAccepted || message.error))
      return { reply, message };
    if (!isAccepted) return { reply };
    const type = cutText(mediaTypeOf(reply), 100) || 'no content type';
    throw new NoAnswer('http_error', `${NOT_MCP} (HTTP ${reply.status}, ${type}). Check the server's URL`);
  }

  private requireResumable(reply?: Reply): void {
    const { problem } = this.stream;
    if (problem === 'MALFORMED') throw new NoAnswer('http_error', NOT_MCP);
    if (problem === 'TOO_MANY')
      throw new NoAnswer(
        'resource_limit',
        `The MCP server sent more than ${MAX_EVENTS} events, or more than ${MAX_ASKED} requests of its own, and no answer`,
      );
    if (problem === 'TOO_LONG' || reply?.truncated) throw this.tooLarge();
    if (!this.canResume || (reply && !isEventStream(reply))) throw new NoAnswer('network_error', LOST);
  }

  /** Asks for the rest of the stream, which does not make the call again. */
  private async resume(): Promise<Reply | undefined> {
    const { link, sender, stream } = this;
    const { least, most } = RESUME_AFTER_MS;
    sender.limits.allowance?.release();
    await sleep(Math.min(Math.max(stream.retryMs, least), most), undefined, {
      signal: sender.limits.signal.native,
    });
    const { lastEventId = '' } = stream;
    const headers = [...this.sessionHeaders, { key: 'last-event-id', value: lastEventId }];
    return link
      .send(link.senderWithin(sender.limits), 'GET', headers, null, stream.watch)
      .catch((error: unknown) => {
        if (stream.lastEventId === lastEventId)
          throw new NoAnswer('network_error', `${LOST}: ${messageOf(error)}`);
        return this.unlessResumable(error);
      });
  }

  /** The 2026 revision has no resuming, and no session either. */
  private get canResume(): boolean {
    return (
      this.stream.lastEventId !== undefined && this.sessionHeaders.some(({ key }) => key === SESSION_HEADER)
    );
  }

  private async unlessResumable(error: unknown): Promise<undefined> {
    await this.stream.settled();
    const isLost =
      error instanceof RunFailure && error.code === 'network_error' && !this.sender.limits.signal.aborted;
    if (this.stream.answer || (isLost && this.canResume)) return undefined;
    throw error;
  }

  private tooLarge(): NoAnswer {
    const { maxBytes = MAX_REPLY_BYTES } = this.sender.limits;
    return new NoAnswer('resource_limit', `The MCP server's reply is longer than ${maxBytes / 2 ** 20} MiB`);
  }

  private read(text: string): ReturnType<MessageReader['read']> {
    const { services, behalf } = this.link;
    return services.reader.read(behalf.ctx.account.id, this.sender.limits.signal, {
      text,
      isCall: this.request.method === 'tools/call',
    });
  }

  private refuse({ id, method = '' }: RpcMessage): boolean {
    if (++this.requests > MAX_ASKED) return false;
    const error = { code: METHOD_NOT_FOUND, message: `This client does not support ${method}` };
    if (method !== 'ping') this.asked.push(method);
    this.link.tell('POST', this.sessionHeaders, method === 'ping' ? { id, result: {} } : { id, error });
    return true;
  }
}
