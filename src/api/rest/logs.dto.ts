import { IntersectionType } from '@nestjs/swagger';
import type { Json } from '../../common/json.js';
import type { LoggedRun } from '../../run-store/logs.service.js';
import {
  RUN_ERROR_CODES,
  RUN_STATUSES,
  type RunErrorCode,
  type RunStatus,
  type RunTrigger,
  TRIGGERS,
} from '../../run-store/run-states.js';
import { AnyJson, Choice, Decimal, Flag, Id, Int, Nested, Text, Time, Uuid } from '../http/fields.js';
import { A_TIME, ANY_LENGTH, PageOf, PageQuery } from './common.dto.js';
import { A_RUN_ID, FINAL_URL, RunErrorDto, SentRequestDto } from './runs.dto.js';

const optional = true;
const nullable = true;

export class RunPath {
  @Text("The run's id.", { max: 100, example: A_RUN_ID }) runId!: string;
}

export class LogFilterQuery {
  @Choice(RUN_STATUSES, 'Only runs with this status.', { optional }) status?: RunStatus;
  @Time('Started at or after this.', { optional }) from?: Date;
  @Time('Started at or before this.', { optional, endOfDay: true }) to?: Date;
  @Uuid("Only this agent's runs.", { optional }) agentId?: string;
  @Id("Only this tool's runs.", { optional }) toolId?: number;
  @Choice(TRIGGERS, 'Only runs set off this way.', { optional }) trigger?: RunTrigger;
  @Id("Only this connection's runs.", { optional }) connectionId?: number;
  @Text("Only this session's runs.", { optional, max: 100 }) sessionId?: string;
  @Choice(RUN_ERROR_CODES, 'Only runs that ended with this error.', { optional }) errorCode?: RunErrorCode;
}

export class LogQuery extends IntersectionType(LogFilterQuery, PageQuery) {}

export class LogEntryDto {
  @Text("The run's id.", { example: A_RUN_ID }) id!: string;
  @Time('When it started.', { example: A_TIME }) startedAt!: Date;
  @Id('Null for a built-in or an unknown tool.', { nullable, example: 7 }) toolId!: number | null;
  @Text("The tool's name at the time.", { example: 'Fetch contact' }) toolName!: string;
  @Int("The tool's revision at the time.", { nullable, example: 1 }) toolRevision!: number | null;
  @Uuid('The agent that it ran for.', { nullable }) agentId!: string | null;
  @Text("That agent's name at the time.", { nullable }) agentName!: string | null;
  @Text('The session that it ran in.', { nullable }) sessionId!: string | null;
  @Id('The connection that it ran through.', { nullable }) connectionId!: number | null;
  @Choice(TRIGGERS, 'What set it off.', { example: 'DIRECT' }) trigger!: RunTrigger;
  @Text("The model's own id for the call.", { nullable }) toolCallId!: string | null;
  @Id('The key that made the request.', { example: 1 }) apiKeyId!: number;
  @Choice(RUN_STATUSES, 'Where it stands.', { example: 'SUCCESS' }) status!: RunStatus;
  @Choice(RUN_ERROR_CODES, 'Why it did not succeed.', { nullable, example: null })
  errorCode!: RunErrorCode | null;
  @Decimal('Null until it ends.', { nullable, example: 41.2 }) durationMs!: number | null;
}

export class LogPageDto extends PageOf(LogEntryDto) {}

export class LogDetailDto extends LogEntryDto {
  @AnyJson('The arguments, masked.', { example: { contactId: '42' } }) input!: Json;
  @Nested(SentRequestDto, 'The rendered request, masked.', { nullable }) request!: Json;
  @AnyJson('The result, masked.', { example: { name: 'Ada' } }) output!: Json;
  @Nested(RunErrorDto, 'Why it did not succeed.', { nullable, example: null }) error!: RunErrorDto | null;
  @Text('What a Python tool printed.', { nullable }) stdout!: string | null;
  @Int("The other side's status, where it answered.", { nullable, example: 200 }) httpStatus!: number | null;
  @Text(FINAL_URL, { omittable: true }) finalUrl?: string;
  @Text("The reply's headers, masked.", { nullable, map: true }) responseHeaders!: Record<
    string,
    string
  > | null;
  @Int('How many times the request was tried.', { example: 1 }) attempts!: number;
  @Flag('Whether the result was cut at 10 MiB.') truncated!: boolean;
  @Flag('Whether a secret was masked in the result.') masked!: boolean;
  @Text('The fields of which the log holds only the first 256 KiB, as text.', {
    list: ANY_LENGTH,
    example: [],
  })
  cut!: string[];
}

const NO_DETAIL = {
  input: null,
  request: null,
  output: null,
  error: null,
  stdout: null,
  httpStatus: null,
  responseHeaders: null,
  attempts: 0,
  truncated: false,
  masked: false,
  cut: [],
};

export function toLogDetailDto(run: LoggedRun): LogDetailDto {
  const { id, ...rest } = run;
  return { id, ...NO_DETAIL, ...rest };
}
