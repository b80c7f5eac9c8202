import type { Socket } from 'node:net';
import type { Json, JsonObject } from '../../common/json.js';
import type { Limits } from './limits.js';
import type { KeptDict, SystemValues } from './system-parameters.js';

export interface SandboxOptions {
  /** A command or a path. */
  python: string;
  /** The folder that holds the `toolyard_worker` package. */
  workerDir: string;
  dataDir: string;
  /** Unset means pip's configured index. */
  indexUrl?: string;
  /** Turns confinement off, which leaves Python to trusted tenants. */
  allowUnconfined: boolean;
  limits?: Partial<Limits>;
}

export type SandboxStatus = { available: true } | { available: false; reason: string };

export interface Tenant {
  accountId: number;
  trusted: boolean;
}

export interface SourceFile {
  name: string;
  content: string;
}

export interface AnalysisInput {
  /** A `requirements.txt` among them adds to `requirements`. */
  files: SourceFile[];
  requirements?: string[];
  /** The files of the modules that it depends on, under the paths by which they are imported. */
  dependencyFiles?: SourceFile[];
  dependencyRequirements?: string[];
  /** If given, a required variable outside this list raises an alert. */
  declaredEnvironment?: string[];
}

export interface Analysis {
  functions: AnalyzedFunction[];
  /**
   * The variables that the module and its dependencies read. `destinations` names the headers, members and
   * arguments that the code puts a variable's value in. Older analyses lack it.
   */
  environment: { name: string; optional: boolean; destinations?: string[] }[];
  /** The module's own valid requirements, ready for `install`. */
  requirements: string[];
  alerts: Alert[];
}

export interface AnalyzedFunction {
  name: string;
  file: string;
  line: number;
  description: string;
  parameters: AnalyzedParameter[];
  /** What a call of this function may read. */
  environment: Analysis['environment'];
  /** Present where a framework's decorator, or `class Tools`, makes it a tool. */
  mark?: Mark;
  /** Its file marks other functions as tools, and not this one. */
  isHelper?: boolean;
  binding?: Binding;
}

export interface Mark {
  /** The name that the decorator gives, or else empty. */
  name: string;
  approval: boolean;
  /** The decorator's options that restrict calls, and that only its framework can enforce. */
  guards: string[];
}

/** What the worker must know to call a function that was written for a framework. */
export interface Binding {
  /** The class of which it is a method. */
  owner?: string;
  /** How many of its outermost decorators only mark it as a tool. */
  markers?: number;
  /** The `args_schema` model, where it gives the arguments' defaults. */
  argsSchema?: { file: string; name: string };
  /** What each parameter receives that the framework would inject. */
  injected?: Record<string, 'tool_call_id' | 'event_emitter' | 'log' | 'default' | 'none' | 'missing'>;
}

export interface AnalyzedParameter {
  name: string;
  schema: JsonObject;
  required: boolean;
  description: string;
  system: boolean;
  /** Present where it is a plain value. For an argument that a call leaves out, the worker applies the real default. */
  default?: Json;
}

export interface Alert {
  severity: 'ERROR' | 'WARNING';
  code:
    | 'syntax_error'
    | 'invalid_requirement'
    | 'missing_requirement'
    | 'missing_name'
    | 'undeclared_environment'
    | 'missing_description'
    | 'description_shortened'
    | 'unsupported_type'
    | 'import_conflict'
    | 'unsupported_guard'
    | 'unfilled_parameter'
    | 'unreachable_tool'
    | 'reserved_name';
  message: string;
  file: string;
  line: number;
}

/** The version of every package, indirect ones too, by name. */
export interface Lock {
  packages: Record<string, string>;
}

/** What an account's modules need of the installed packages. */
export interface PackageNeeds {
  /** The locks of the versions that serve. */
  serving: Lock[];
  /** The requirements of the builds under way, as they are given to `install`. */
  installing: string[][];
}

export interface Program {
  /** Changes whenever `files` does. */
  key: string;
  /** The module's files and those of its dependencies, under the paths by which they are imported. */
  files: SourceFile[];
  lock: Lock;
}

/** Connects, or rejects. An error whose `code` is `egress_blocked` is a refusal. */
export type Dial = (host: string, port: number) => Promise<Socket>;

export const TOPICS = ['read_file', 'keep_file', 'call_tool'] as const;
export type Answer = AsyncIterable<Buffer | string> | Iterable<Buffer | string>;
/** Answers what a running function asks of the service. A tenant can forge any question. */
export type Serve = (topic: (typeof TOPICS)[number], question: AsyncIterable<Buffer>) => Promise<Answer>;

export interface Call {
  tenant: Tenant;
  /** Who owns the interpreter's state, such as one session. Calls with different owners never share a worker. */
  owner: string;
  program: Program;
  environment: Record<string, string>;
  file: string;
  function: string;
  binding?: Binding;
  /** Loads these functions instead of calling one, in a worker that then ends. */
  check?: { targets: object[]; seconds: number };
  arguments: JsonObject;
  /** The arguments that are files, which the worker reads through `serve`. */
  files?: Record<string, { id: string; size: number }>;
  serve?: Serve;
  /** Another function is waiting for this call, so it skips the queue for a worker, which could deadlock. */
  isNested?: boolean;
  system: SystemValues;
  dial: Dial;
  /** Changes whenever `dial` would answer differently, so that kept-alive connections are left behind. */
  egressKey: string;
  /** Is told a large output's size. The worker takes no other call until this settles, so outputs cannot pile up. */
  awaitRoom?: (bytes: number) => Promise<unknown> | undefined;
}

export interface CallError {
  code:
    | 'exception'
    | 'invalid_arguments'
    | 'resource_limit'
    | 'egress_blocked'
    | 'sandbox_unavailable'
    /** The caller's signal fired; only the caller knows whether that was a timeout. */
    | 'aborted';
  message: string;
  traceback?: string;
}

export interface CallSuccess {
  ok: true;
  /** Over 64 KiB and not truncated, it is the bytes that the worker sent. A tenant can forge them, so they may not be JSON. */
  output: Json | Buffer;
  /** The output was too large, and is now a string that holds its start. */
  truncated: boolean;
  /** The size of each `bytes` value, which the output holds as base64. */
  bytesSizes?: number[];
  changed: Partial<Record<KeptDict, JsonObject>>;
  events: { name: string; data: Json }[];
  stack: Json[];
}

export type CallOutcome = CallSuccess | { ok: false; error: CallError };

export type CallResult = CallOutcome & {
  /** False if none of the tenant's code can have run for this call. */
  started: boolean;
  /** With stderr, in the order written. */
  stdout: string;
  /** The guard's last refusal, even if the code caught it. */
  egressBlocked?: string;
};
