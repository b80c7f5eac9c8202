import { TOOL_STATUSES, type ToolStatus } from '../../catalog/tools/tool.js';
import { BATCH_CHANGES, MAX_BATCH, MAX_TAGS } from '../../editing/tool-batches.service.js';
import { Choice, Flag, Id, Int, Name, Nested, Text } from '../http/fields.js';
import { AN_AGENT_ID, ANY_LENGTH } from './common.dto.js';
import { ConnectionDto, CreateConnectionDto } from './connections.dto.js';

const optional = true;
const TAGS = { optional, list: MAX_TAGS, max: 100 };

class ToolBatchUpdateDto {
  @Choice(TOOL_STATUSES, 'Only an active tool is offered or executed.', { optional, example: 'PAUSED' })
  status?: ToolStatus | null;
  @Name("Added to each tool's own tags.", { ...TAGS, example: ['legacy'] }) addTags?: string[] | null;
  @Name("Taken out of each tool's own tags.", TAGS) removeTags?: string[] | null;
  @Name("In place of each tool's own tags.", TAGS) tags?: string[] | null;
  @Id('How often each may run in one session.', { optional, nullable: true }) repeatLimit?: number | null;
  @Flag('Whether the same arguments may run twice in one session.', { optional })
  allowDuplicateCalls?: boolean | null;
  @Int('The time for a call, waiting and retries included.', { optional, min: 1, max: 300_000 })
  timeoutMs?: number | null;
  @Int('The length at which the text for a model is cut.', { optional, min: 1, max: 4_000_000 })
  maxResultChars?: number | null;
}

export class ToolBatchDto {
  @Id('The tools. An id that is given twice counts once.', { list: MAX_BATCH, example: [7, 8] })
  ids!: number[];
  @Nested(ToolBatchUpdateDto, 'What to change in each tool. Give this or `delete`.', {
    optional,
    example: { status: 'PAUSED', addTags: ['legacy'] },
  })
  update?: ToolBatchUpdateDto | null;
  @Flag('Delete the tools. Their runs stay in the log.', { optional }) delete?: boolean | null;
  @Flag('With `delete`: first detach them from the agents and skills that use them.', { optional })
  force?: boolean | null;
}

class ToolBatchEntryDto {
  @Id("The tool's id.", { example: 7 }) id!: number;
  @Text('Its name.', { example: 'Fetch contact' }) name!: string;
  @Choice(BATCH_CHANGES, 'What the batch did to it.') change!: (typeof BATCH_CHANGES)[number];
}

export class ToolBatchReportDto {
  @Nested(ToolBatchEntryDto, 'Each tool once, in the order given.', { list: ANY_LENGTH })
  results!: ToolBatchEntryDto[];
}

export class ConnectionBatchDto {
  @Nested(CreateConnectionDto, 'The connections to create, for one agent or several.', {
    list: MAX_BATCH,
    example: [{ agentId: AN_AGENT_ID, toolId: 7 }],
  })
  connections!: CreateConnectionDto[];
}

export class ConnectionBatchReportDto {
  @Nested(ConnectionDto, 'The new connections, in the order given.', { list: ANY_LENGTH })
  results!: ConnectionDto[];
}
