import { type Decider, DECIDERS, DEFAULT_APPROVAL } from '../../catalog/tools/approval.js';
import { Choice, Int, Nested, Text } from '../http/fields.js';

const optional = true;
const nullable = true;
const DAY_SECONDS = 86_400;

export const BY =
  "`STAFF` is an `ADMIN`, `EDITOR` or `APPROVER` key. With `HOST`, the agent's `RUNNER` key may decide too.";

export class ApprovalDto {
  @Text(
    'A JMESPath condition over the arguments. A call passes only if it is exactly `false`, every field that it reads is present, and no comparison mixes types. Without it, every call waits.',
    { optional, nullable, max: 1000, example: 'amount > `100`' },
  )
  when?: string | null;
  @Choice(DECIDERS, BY, { optional, default: DEFAULT_APPROVAL.by }) by?: Decider | null;
  @Int('How long a call waits before it ends as `expired`.', {
    optional,
    min: 1,
    max: 30 * DAY_SECONDS,
    default: DEFAULT_APPROVAL.expiresInSeconds,
  })
  expiresInSeconds?: number | null;
}

export const ApprovalRule = (scope: string): PropertyDecorator =>
  Nested(
    ApprovalDto,
    `Makes ${scope} wait for a person. Leave it out to keep the stored rule, or send \`null\` to remove it.`,
    {
      optional,
      nullable,
      example: null,
    },
  );

export class OnceDto {
  @Text(
    'A template over the arguments, `{$sessionId}`, `{$agentId}` and `{$userId}`. Within the account, one run is sent for each value.',
    {
      min: 1,
      max: 1000,
      example: 'refund:{orderId}',
    },
  )
  key!: string;
  @Int('How long a key stays taken after its run was sent. Null means for good.', {
    optional,
    nullable,
    min: 1,
    max: 3650 * DAY_SECONDS,
  })
  windowSeconds?: number | null;
}

export class RateLimitDto {
  @Int('How many requests may arrive in any window.', { min: 1, max: 10_000, example: 10 }) requests!: number;
  @Int("The window's length.", { min: 1, max: DAY_SECONDS, example: 1 }) perSeconds!: number;
}

export const RateLimitRule = (scope: string): PropertyDecorator =>
  Nested(
    RateLimitDto,
    `Spaces out ${scope}, across replicas. A call waits for its turn inside \`timeoutMs\`, or else fails with \`rate_limited\`.`,
    { optional, nullable, example: null },
  );
