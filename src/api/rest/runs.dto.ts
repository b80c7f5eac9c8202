import { type Decider, DECIDERS } from '../../catalog/tools/approval.js';
import type { Json } from '../../common/json.js';
import type { Delivery } from '../../platform/egress/exchange.js';
import { A_RUN_ID } from '../../run-store/run-id.js';
import {
  RUN_ERROR_CODES,
  RUN_STATUSES,
  type RunErrorCode,
  type RunStatus,
  type RunTrigger,
  TRIGGERS,
} from '../../run-store/run-states.js';
import { newOutputQuota } from '../../runs/output-quota.js';
import type { Output } from '../../runs/results/read-result.js';
import type { Run } from '../../runs/run.js';
import { AnyJson, Choice, Decimal, Flag, Id, Int, Nested, Text, Time } from '../http/fields.js';
import { A_TIME, ANY_LENGTH, DELIVERIES, IssueDto, UserId } from './common.dto.js';
import { EmbeddedFiles, FileInfoDto, ResultFile } from './files.dto.js';
import { BY } from './rules.dto.js';
import { UpdateToolDto } from './tools.dto.js';

const optional = true;
const nullable = true;
const omittable = true;

export const FINAL_URL = 'Where the request ended, masked. Present only if it was redirected.';
export const RunHeaders = (): PropertyDecorator =>
  Text(
    "The reply's `Location` after a 201 or 202, the `next` of its `Link`, its `Retry-After`, and those of `exposeHeaders`, by lower-case name. Absent if it has none.",
    { omittable, map: true },
  );
export const PartialErrors = (): PropertyDecorator =>
  Text('The errors that a GraphQL reply gave beside its data.', { omittable, list: ANY_LENGTH });
const ENVIRONMENT = 'Values for the variables whose source is `AGENT`.';

export class RunErrorDto {
  @Choice(RUN_ERROR_CODES, 'A stable code.', { example: 'http_error' }) code!: RunErrorCode;
  @Text('The cause, in words that a model can act on.', { example: 'HTTP 422' }) message!: string;
  @Choice(DELIVERIES, 'How far the call got. With `UNKNOWN` it may have taken effect.', {
    example: 'ANSWERED',
  })
  delivery!: Delivery;
  @Text('For a Python exception.', { omittable }) traceback?: string;
  @Text('For a business key that is taken: the run that has it.', { omittable }) runId?: string;
  @Text(
    'For `consent_required`: where the user can sign in, for ten minutes. Only the caller gets it, and never the log.',
    { omittable },
  )
  connectUrl?: string;
}

export class WaitDto {
  @Choice(DECIDERS, BY, { example: 'STAFF' }) by!: Decider;
  @Time('When it expires, unless someone has decided by then.', { example: A_TIME }) expiresAt!: string;
}

export class SentRequestDto {
  @Text('The method.', { example: 'GET' }) method!: string;
  @Text('The whole URL.', { example: 'https://crm.example.com/contacts/42' }) url!: string;
  @AnyJson('The configured headers, by name.', { example: { Authorization: 'Bearer ***' } }) headers!: Json;
  @Text('The body.', { nullable }) body!: string | null;
}

export class RunDto {
  @Text("The run's id in the log.", { example: A_RUN_ID }) id!: string;
  @Id('Null for a built-in or an unknown tool.', { nullable, example: 7 }) toolId!: number | null;
  @Text("The tool's name.", { example: 'Fetch contact' }) toolName!: string;
  @Choice(TRIGGERS, 'What set it off.', { example: 'DIRECT' }) trigger!: RunTrigger;
  @Choice(
    RUN_STATUSES.filter((status) => status !== 'RUNNING'),
    'How it ended, or that it waits for approval. A `QUEUED` run starts by itself: it is asynchronous, or an event set it off and it could not start yet.',
    { example: 'SUCCESS' },
  )
  status!: RunStatus;
  @Int("The other side's status, where it answered.", { nullable, example: 200 }) httpStatus!: number | null;
  @Text(FINAL_URL, { omittable }) finalUrl?: string;
  @AnyJson(
    'JSON as a value, other text as a string, nothing as null, and binary as `{contentType, base64}`.',
    { example: { name: 'Ada' } },
  )
  output!: Output;
  @ResultFile() file?: FileInfoDto;
  @EmbeddedFiles() embeddedFiles?: FileInfoDto[];
  @RunHeaders() headers?: Record<string, string>;
  @PartialErrors() partialErrors?: string[];
  @Flag("Whether the result was cut at 10 MiB, or left out because the reply's results passed 32 MiB.")
  truncated!: boolean;
  @Flag('Whether a secret was masked in the result.') masked!: boolean;
  @Nested(RunErrorDto, 'Why it did not succeed.', { nullable, example: null }) error!: RunErrorDto | null;
  @Nested(WaitDto, 'Present while it waits for approval.', { omittable }) approval?: WaitDto;
  @AnyJson('What a Python tool emitted through `__event_manager`.', {
    omittable,
    nullable: false,
    list: ANY_LENGTH,
  })
  events?: Json[];
  @AnyJson('What a Python tool appended to `stack`.', { omittable, nullable: false, list: ANY_LENGTH })
  stack?: Json[];
  @Time('When it started.', { example: A_TIME }) startedAt!: string;
  @Decimal('How long it took.', { example: 41.2 }) durationMs!: number;
}

export function toRunDto(run: Run): RunDto {
  const {
    id,
    toolId,
    toolName,
    trigger,
    status,
    httpStatus = null,
    finalUrl,
    output,
    truncated,
    masked,
    error = null,
    events,
    stack,
    startedAt,
    durationMs,
  } = run;
  return {
    id,
    toolId,
    toolName,
    trigger,
    status,
    httpStatus,
    finalUrl,
    output,
    truncated,
    masked,
    error,
    headers: run.headers,
    file: run.file,
    embeddedFiles: run.embeddedFiles,
    partialErrors: run.partialErrors,
    approval: run.approval,
    events,
    stack,
    startedAt,
    durationMs,
  };
}

export function toRunDtos(runs: Run[]): RunDto[] {
  return runs.map(newOutputQuota()).map(toRunDto);
}

export class ExecuteToolDto {
  @AnyJson('The arguments: an object, or its JSON text.', { optional, example: { contactId: '42' } })
  arguments?: Json;
  @Text(ENVIRONMENT, { optional, map: true }) environment?: Record<string, string> | null;
  @UserId('The person on whose behalf it runs, with their grants, storage and files.', { optional }) userId?:
    string | null;
  @Flag('Answer 202 with the run as `QUEUED`, and make it afterwards. Read its outcome from the log.', {
    optional,
  })
  async?: boolean | null;
}

class ValuesDto {
  @AnyJson('The arguments: an object, or its JSON text.', { optional, example: { contactId: '42' } })
  values?: Json;
  @Text(ENVIRONMENT, { optional, map: true }) environment?: Record<string, string> | null;
  @UserId('The person on whose behalf it runs, with their grants, storage and files.', { optional }) userId?:
    string | null;
}

export class TestToolDto extends ValuesDto {
  @Flag('Render the request, and send nothing.', { optional }) dryRun?: boolean | null;
}

export class TestResultDto {
  @Int("The other side's status. For a Python tool 200 or 500, and null in a dry run.", {
    nullable,
    example: 200,
  })
  status!: number | null;
  @Text("The reply's headers, masked.", { map: true, example: { 'content-type': 'application/json' } })
  headers!: Record<string, string>;
  @AnyJson("The reply's body, filtered and masked, or a Python tool's output.", { example: { name: 'Ada' } })
  data!: Output;
  @ResultFile() file?: FileInfoDto;
  @EmbeddedFiles() embeddedFiles?: FileInfoDto[];
  @PartialErrors() partialErrors?: string[];
  @Decimal('In milliseconds.', { example: 41.2 }) duration!: number;
  @Int("The body's size in bytes, after decompression.", { example: 14 }) contentLength!: number;
  @Nested(SentRequestDto, 'The rendered request, masked. Null for a Python tool.', { nullable })
  request!: Json;
  @Nested(RunErrorDto, 'Why it did not succeed.', { nullable, example: null }) error!: RunErrorDto | null;
  @Text(FINAL_URL, { omittable }) finalUrl?: string;
  @Text('The values that were left out because the tool has no such argument.', {
    omittable,
    list: ANY_LENGTH,
  })
  ignored?: string[];
  @Text('Null in a dry run.', { nullable, example: A_RUN_ID }) runId!: string | null;
}

export function toTestResultDto(run: Run): TestResultDto {
  const {
    id,
    httpStatus,
    responseHeaders = {},
    output,
    durationMs,
    contentLength,
    request = null,
    error = null,
  } = run;
  const status = httpStatus ?? (error ? 500 : 200);
  return {
    status,
    headers: responseHeaders,
    data: output,
    file: run.file,
    embeddedFiles: run.embeddedFiles,
    partialErrors: run.partialErrors,
    duration: durationMs,
    contentLength,
    request,
    error,
    finalUrl: run.finalUrl,
    runId: id,
  };
}

export function toDryRunDto(request: Json): TestResultDto {
  return {
    status: null,
    headers: {},
    data: null,
    duration: 0,
    contentLength: 0,
    request,
    error: null,
    runId: null,
  };
}

export class PreviewToolDto extends ValuesDto {
  @Id('A stored tool to start from, secrets included.', { optional }) toolId?: number | null;
  @Nested(UpdateToolDto, 'The unsaved tool, or the unsaved changes to the stored one.') tool!: UpdateToolDto;
}

export class PreviewDto {
  @Nested(SentRequestDto, 'The request, masked. Null where these values would be refused.', { nullable })
  request!: Json;
  @Nested(IssueDto, 'Why the values would be refused.', { list: ANY_LENGTH, example: [] })
  issues!: IssueDto[];
  @Text('The warnings that a save would give.', { list: ANY_LENGTH, example: [] }) warnings!: string[];
}
