import type { Socket } from 'node:net';
import { codeOf, messageOf } from '../../common/errors.js';
import { isJsonObject, type JsonObject, stringifyJson, tryParseJson } from '../../common/json.js';
import type { Forked } from './fork-server.js';
import { inMib, MIB } from './limits.js';
import { LineReader } from './line-reader.js';
import { newEndMark, PrintedText } from './printed-text.js';
import { Relays } from './relays.js';
import { abortedError, endedError, notStartedError, protocolError, SandboxError } from './sandbox-error.js';
import { type Dial, type Serve, TOPICS } from './types.js';
import { type ProcessSpec, WorkerProcess } from './worker-process.js';

export interface WorkerSpec extends ProcessSpec {
  job: 'call' | 'analyze' | 'install' | 'self-test';
  socketPath: string;
  readable: string[];
  importPaths: string[];
}

export interface RequestOptions {
  signal?: AbortSignal;
  dial?: Dial;
  serve?: Serve;
  onText?: (text: string) => void;
}

export interface Exchange {
  /** An error here means that the worker has gone. */
  reply: JsonObject | SandboxError;
  /** A large output's JSON, unparsed. The worker sends it on a line of its own before the reply. */
  largeOutput?: Buffer;
  started: boolean;
  stdout: string;
  egressBlocked?: string;
}

interface Pending {
  line: string;
  printed: PrintedText;
  dial?: Dial;
  serve?: Serve;
  started: boolean;
  reply?: JsonObject;
  isOutputNext?: boolean;
  largeOutput?: Buffer;
  egressBlocked?: string;
  settle: (reply: Exchange['reply']) => void;
}

/** The conversation with one worker: one request at a time, and any surprise ends it. */
export class Worker {
  readonly ended: Promise<void>;
  private readonly process: WorkerProcess;
  private readonly relays: Relays;
  private readonly endMark = Buffer.from(newEndMark());
  private isReady = false;
  private hasEnded = false;
  private failure?: SandboxError;
  private pending?: Pending;

  constructor(
    private readonly forked: Forked,
    private readonly spec: WorkerSpec,
  ) {
    this.process = new WorkerProcess(forked, spec, (excess) =>
      this.stop(new SandboxError('resource_limit', excess)),
    );
    this.relays = new Relays(spec.socketPath, spec.limits.connections);
    this.ended = forked.ended.then((how) => this.onEnd(how));
    // Room for an output that doubled when it was cut and quoted, and for the session's dicts.
    const reader = new LineReader(3 * spec.limits.resultBytes + MIB);
    forked.channel.on('data', (chunk: Buffer) => this.onData(reader, chunk));
    forked.printed.on('data', (chunk: Buffer) => this.onPrinted(chunk));
    const { limits, ...setup } = spec;
    forked.channel.write(`${JSON.stringify({ ...setup, ...limits, endMark: this.endMark.toString() })}\n`);
  }

  get isAlive(): boolean {
    return !this.failure && this.forked.isRunning();
  }

  request(message: object, { signal, dial, serve, onText }: RequestOptions): Promise<Exchange> {
    return new Promise((resolve) => {
      const abort = (): void => this.stop(abortedError());
      const printed = new PrintedText(this.endMark, this.spec.limits.stdoutBytes, onText);
      const settle = (reply: Exchange['reply']): void => {
        signal?.removeEventListener('abort', abort);
        this.pending = undefined;
        this.process.markIdle();
        resolve({
          reply,
          largeOutput: pending.largeOutput,
          started: pending.started,
          egressBlocked: pending.egressBlocked,
          stdout: printed.finish(),
        });
      };
      const pending: Pending = {
        line: `${stringifyJson(message)}\n`,
        printed,
        dial,
        serve,
        started: false,
        settle,
      };
      this.pending = pending;
      if (this.hasEnded && this.failure) return settle(this.failure);
      if (signal?.aborted) return abort();
      signal?.addEventListener('abort', abort);
      this.sendPending();
    });
  }

  stop(reason = new SandboxError('sandbox_unavailable', 'The Python worker was retired')): void {
    this.failure ??= reason;
    this.forked.signal('SIGKILL');
  }

  private sendPending(): void {
    if (!this.isReady || !this.pending || this.failure) return;
    this.pending.started = true;
    this.process.markBusy();
    this.forked.channel.write(this.pending.line);
  }

  private onData(reader: LineReader, chunk: Buffer): void {
    if (this.failure) return;
    for (const line of reader.read(chunk)) {
      if (!line || !this.acceptLine(line)) return this.stop(protocolError());
    }
  }

  private acceptLine(line: Buffer): boolean {
    if (this.pending?.isOutputNext) {
      this.pending.isOutputNext = false;
      this.pending.largeOutput = line;
      // Bytes count with their own size, and not with that of their base64.
      return line.length <= 1.5 * this.spec.limits.resultBytes;
    }
    const message = tryParseJson(line.toString());
    return isJsonObject(message) && this.accept(message);
  }

  private accept({ type, body, host, port, message }: JsonObject): boolean {
    const topic = TOPICS.find((each) => each === type);
    if (!this.isReady) {
      // No tenant code has run yet, so this message can be trusted.
      this.isReady = type === 'ready';
      if (typeof message === 'string') this.stop(new SandboxError('sandbox_unavailable', message));
      this.sendPending();
    } else if (type === 'output' && this.pending && !this.pending.largeOutput && !this.pending.reply) {
      this.pending.isOutputNext = true;
    } else if (type === 'reply' && isJsonObject(body) && this.pending && !this.pending.reply) {
      this.pending.reply = body;
      this.settleIfComplete();
    } else if (type === 'dial' && isHost(host) && isPort(port) && !this.relays.isFlooded) {
      void this.relays.open(() => this.dial(host, port));
    } else if (topic && !this.relays.isFlooded) {
      void this.relays.answer(
        (question) =>
          this.pending?.serve?.(topic, question) ??
          Promise.reject(new Error('That works only while the tool is being called')),
      );
    } else {
      return false;
    }
    return true;
  }

  private async dial(host: string, port: number): Promise<Socket> {
    const { pending } = this;
    if (!pending?.dial) throw new Error('A tool can connect only while it is being called');
    try {
      return await pending.dial(host, port);
    } catch (error) {
      if (codeOf(error) === 'egress_blocked') pending.egressBlocked = messageOf(error);
      throw error;
    }
  }

  private onPrinted(chunk: Buffer): void {
    if (!this.pending) return;
    this.pending.printed.add(chunk);
    const { floodBytes } = this.spec.limits;
    if (this.pending.printed.bytes > floodBytes) {
      this.stop(new SandboxError('resource_limit', `The call printed more than ${inMib(floodBytes)}`));
    }
    this.settleIfComplete();
  }

  private settleIfComplete(): void {
    if (this.pending?.reply && this.pending.printed.ended && !this.failure)
      this.pending.settle(this.pending.reply);
  }

  private onEnd(how: string): void {
    this.hasEnded = true;
    this.failure ??= this.isReady ? endedError(how) : notStartedError(how);
    this.relays.close();
    this.pending?.settle(this.failure);
  }
}

function isHost(value: unknown): value is string {
  return typeof value === 'string' && /^[^\s\p{Cc}]{1,255}$/u.test(value);
}

function isPort(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value > 0 && value < 65536;
}
