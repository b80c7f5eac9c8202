import { IntersectionType, OmitType } from '@nestjs/swagger';
import type { Converged } from '../../change-control/converge/converger.js';
import { findDifferences } from '../../change-control/documents/differences.js';
import {
  type Doc,
  RESOURCE_TYPES,
  type ResourceId,
  type ResourceType,
} from '../../change-control/documents/document.js';
import { withDefaults } from '../../change-control/documents/forms.js';
import { describePlace } from '../../change-control/documents/places.js';
import type { Change, ChangeSummary } from '../../change-control/history/change-store.js';
import { CHANGE_ACTIONS, type ChangeAction } from '../../change-control/history/change.entity.js';
import { findSecretChanges, toResourceId } from '../../change-control/history/recorder.js';
import type { Json } from '../../common/json.js';
import { WITHHELD } from '../../templates/withheld.js';
import {
  AnyJson,
  AnyObject,
  Choice,
  Field,
  Flag,
  Id,
  Int,
  Nested,
  Text,
  Time,
  Uuid,
} from '../http/fields.js';
import { A_TIME, ANY_LENGTH, PageOf, PageQuery } from './common.dto.js';

const optional = true;
const nullable = true;
const A_BATCH_ID = '6f1d2c0a-8f43-4b7e-a1c2-5d9e0b7a3c11';

export class ChangePath {
  @Id("The change's id.") changeId!: number;
}

export class ChangeQuery extends PageQuery {
  @Choice(RESOURCE_TYPES, 'Only changes to this type of resource.', { optional }) resourceType?: ResourceType;
  @Text('Only changes to the resource with this id. Give `resourceType` too.', { optional, max: 100 })
  resourceId?: string;
  @Uuid('Only changes to this agent, its connections and its keys.', { optional }) agentId?: string;
  @Id('Only changes that this key made.', { optional }) apiKeyId?: number;
  @Uuid('Only the changes of this one request.', { optional }) batchId?: string;
  @Time('Made at or after this.', { optional }) from?: Date;
  @Time('Made at or before this.', { optional, endOfDay: true }) to?: Date;
}

export class ChangeSummaryDto {
  @Id("The change's id.", { example: 31 }) id!: number;
  @Time('When it was made.', { example: A_TIME }) at!: Date;
  @Text('The name of the key that made it, or `Toolyard` for what the service did itself.', {
    example: 'Deploy',
  })
  by!: string;
  @Id("That key's id.", { nullable, example: 4 }) apiKeyId!: number | null;
  @Choice(CHANGE_ACTIONS, 'What happened to the resource.', { example: 'UPDATED' }) action!: ChangeAction;
  @Choice(RESOURCE_TYPES, 'What kind of resource it is.', { example: 'TOOL' }) resourceType!: ResourceType;
  @Field({ schema: { type: ['string', 'integer'] } }, "The resource's id.", { example: 7 })
  resourceId!: ResourceId;
  @Text("The resource's name at the time.", { example: 'Fetch contact' }) name!: string;
  @Text("A tool's `callName` at the time.", { nullable, example: 'fetch_contact' }) callName!: string | null;
  @Uuid('The agent that it is, or that a connection or a key belongs to.', { nullable, example: null })
  agentId!: string | null;
  @Int("The resource's revision after it.", { example: 2 }) revision!: number;
  @Uuid('Shared by all the changes of one request.', { example: A_BATCH_ID }) batchId!: string;
  @Text('The fields that an update touched.', { list: ANY_LENGTH, example: ['url'] }) fields!: string[];
}

export class ChangePageDto extends PageOf(ChangeSummaryDto) {}

class DifferenceDto {
  @Text('Where it lies. An entry of a list goes by its name.', { example: 'headers[Accept].value' })
  path!: string;
  @AnyJson('The old value, if there was one.', { omittable: true, example: 'text/xml' }) before?: Json;
  @AnyJson('The new value, if there is one.', { omittable: true, example: 'application/json' }) after?: Json;
}

export class DiffDto {
  @Nested(
    DifferenceDto,
    "For an update: each value that differs. In an apply's report, also a new resource's short fields.",
    { list: ANY_LENGTH },
  )
  diff!: DifferenceDto[];
  @Text('Where a secret was set.', { list: ANY_LENGTH, example: [] }) secretsSet!: string[];
  @Text('Where one was removed, which no revert brings back.', { list: ANY_LENGTH, example: [] })
  secretsCleared!: string[];
}

const SIDE = `the fields of a write, with \`${WITHHELD}\` in place of each secret`;

export class ChangeDto extends IntersectionType(ChangeSummaryDto, DiffDto) {
  @AnyObject(`The resource before it, as ${SIDE}. Null if it did not exist.`, { nullable })
  before!: Doc | null;
  @AnyObject('The same after it. Null if it was deleted.', { nullable }) after!: Doc | null;
}

export class RevertDto {
  @Flag('Report what would happen, and change nothing.', { optional }) dryRun?: boolean | null;
  @Flag("Take back all that the change's request changed.", { optional }) batch?: boolean | null;
}

class MissingSecretDto {
  @Choice(RESOURCE_TYPES, 'What kind of resource lacks it.', { example: 'CREDENTIAL' })
  resourceType!: ResourceType;
  @Text("The resource's name.", { example: 'Shop' }) name!: string;
  @Text('Where it lacks it.', { example: 'token' }) field!: string;
}

export class AftermathDto {
  @Nested(MissingSecretDto, 'What has no secret yet. Runs that need one fail with `missing_environment`.', {
    list: ANY_LENGTH,
  })
  missingSecrets!: MissingSecretDto[];
  @Text('What else to know, such as a secret that was cleared.', { list: ANY_LENGTH, example: [] })
  warnings!: string[];
}

class RevertedChangeDto extends IntersectionType(OmitType(ChangeSummaryDto, ['id']), DiffDto) {
  @Id("The new change's id. Null in a dry run.", { nullable, example: 32 }) id!: number | null;
}

class WebhookSecretDto {
  @Id("The webhook's id.", { example: 2 }) webhookId!: number;
  @Text('Its new signing secret, which is shown only here.', { example: 'whsec_(shown once)' })
  secret!: string;
}

export class RevertReportDto extends AftermathDto {
  @Nested(RevertedChangeDto, 'The changes that the revert made.', { list: ANY_LENGTH })
  changes!: RevertedChangeDto[];
  @Nested(WebhookSecretDto, 'For each deleted webhook that has returned.', { list: ANY_LENGTH, example: [] })
  webhookSecrets!: WebhookSecretDto[];
}

export function toChangeSummaryDto(change: ChangeSummary): ChangeSummaryDto {
  const { id, at, by, apiKeyId, action, resourceType, name, callName, agentId, revision, batchId, fields } =
    change;
  const resourceId = toResourceId(resourceType, change.resourceId);
  return {
    id,
    at,
    by,
    apiKeyId,
    action,
    resourceType,
    resourceId,
    name,
    callName,
    agentId,
    revision,
    batchId,
    fields,
  };
}

/** `show` gives a document as the reader knows it. */
export function toDiffDto(
  { resourceType, previous, state }: Change,
  show = (doc: Doc): Doc => withDefaults(resourceType, doc),
): DiffDto {
  const { set, cleared } = findSecretChanges(previous, state);
  const diff = previous.doc && state.doc ? findDifferences(show(previous.doc), show(state.doc)) : [];
  return {
    diff,
    secretsSet: set.map(describePlace),
    secretsCleared: cleared.map(describePlace),
  };
}

export function toChangeDto(change: Change): ChangeDto {
  const show = (doc: Doc | null): Doc | null => doc && withDefaults(change.resourceType, doc);
  return {
    ...toChangeSummaryDto(change),
    before: show(change.previous.doc),
    after: show(change.state.doc),
    ...toDiffDto(change),
  };
}

export function toRevertReportDto(
  { changes, missingSecrets, warnings, issuedSecrets }: Converged,
  isDryRun: boolean,
): RevertReportDto {
  return {
    changes: changes.map((change) => ({
      ...toChangeSummaryDto(change),
      id: isDryRun ? null : change.id,
      ...toDiffDto(change),
    })),
    missingSecrets,
    warnings,
    webhookSecrets: issuedSecrets,
  };
}
