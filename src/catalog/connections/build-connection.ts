import type { Changes } from '../../common/changes.js';
import { toCanonicalJson } from '../../common/json.js';
import { InvalidError } from '../../platform/errors/errors.js';
import { type ApprovalInput, mergeApproval } from '../tools/approval.js';
import { type BindingInput, mergeBindings, type Target } from '../tools/attachment.js';
import type { Tool } from '../tools/tool.js';
import {
  DURING_CONVERSATION,
  isCalledByModel,
  statesOf,
  toTrigger,
  type TriggerInput,
} from '../tools/trigger.js';
import type { ConnectionFields } from './connection.js';

export type ConnectionInput = Changes<
  Omit<ConnectionFields, 'trigger' | 'parameters' | 'approval'> & {
    approval: ApprovalInput;
    trigger: TriggerInput;
    parameters: Record<string, BindingInput>;
  }
>;

type Ends = Pick<ConnectionFields, 'agentId' | 'toolId' | 'builtIn' | 'skillId'>;
type Options = Omit<ConnectionFields, keyof Ends>;

/** The stored resources that new connections may refer to. */
export interface Known {
  agentIds: ReadonlySet<string>;
  skillIds: ReadonlySet<number>;
  tools: ReadonlyMap<number, Tool>;
}

/** Builds a connection, or changes the current one. It makes no query, so it suits thousands in one edit. */
export function buildConnection(
  input: ConnectionInput,
  { agentIds, skillIds, tools }: Known,
  current?: ConnectionFields,
): ConnectionFields {
  const ends = endsOf(current, input);
  const { agentId, toolId, builtIn, skillId } = ends;
  if (!agentIds.has(agentId)) throw InvalidError.reference(['agentId'], 'agent', agentId);
  if (skillId !== null) {
    if (!skillIds.has(skillId)) throw InvalidError.reference(['skillId'], 'skill', skillId);
    return { ...ends, ...skillOptions(current, input) };
  }
  const target = builtIn ?? tools.get(toolId as number);
  if (!target) throw InvalidError.reference(['toolId'], 'tool', toolId as number);
  return { ...ends, ...toolOptions(current, input, target) };
}

/** What a connection joins, which is fixed at its creation. */
function endsOf(current: ConnectionFields | undefined, input: ConnectionInput): Ends {
  const { agentId, toolId = null, builtIn = null, skillId = null } = current ?? input;
  const ends = { agentId: agentId ?? '', toolId, builtIn, skillId };
  if ([toolId, builtIn, skillId].filter((end) => end !== null).length !== 1) {
    throw InvalidError.at([], 'A connection needs exactly one of toolId, builtIn and skillId');
  }
  for (const field of Object.keys(ends) as (keyof Ends)[]) {
    if ((input[field] ?? ends[field]) === ends[field]) continue;
    throw InvalidError.at([field], `${field} cannot change. Delete the connection and create another`);
  }
  return ends;
}

function toolOptions(current: Options | undefined, input: ConnectionInput, target: Target): Options {
  const given =
    input.trigger === undefined ? current?.trigger : input.trigger && toTrigger(input.trigger, ['trigger']);
  const trigger = given ?? DURING_CONVERSATION;
  const access = accessOf(current, input);
  if (input.states?.length)
    throw InvalidError.at(['states'], "states is for a skill. A tool's go in trigger.states");
  if (access === 'BY_NAME') throw InvalidError.at(['access'], 'Only a skill can be reached BY_NAME');
  if (access === 'BY_SEARCH' && !isCalledByModel(trigger)) {
    throw InvalidError.at(['access'], 'A tool that runs by itself cannot be reached BY_SEARCH');
  }
  const stored = current?.parameters ?? {};
  const parameters =
    input.parameters === undefined
      ? stored
      : mergeBindings(input.parameters ?? {}, stored, target, ['parameters']);
  const approval = mergeApproval(input.approval, current?.approval);
  return { trigger, parameters, approval, access, states: null };
}

function skillOptions(current: Options | undefined, input: ConnectionInput): Options {
  for (const field of ['trigger', 'parameters'] as const) {
    if (Object.keys(input[field] ?? {}).length === 0) continue;
    throw InvalidError.at([field], `${field} is set on each of the skill's tools, not on its connection`);
  }
  const states = input.states === undefined ? current?.states : input.states;
  return {
    trigger: null,
    parameters: {},
    approval: mergeApproval(input.approval, current?.approval),
    access: accessOf(current, input),
    states: states?.length ? states : null,
  };
}

export function hasSameOptions(a: Options, b: Options): boolean {
  return keyOfOptions(a) === keyOfOptions(b);
}

export function keyOfOptions({ trigger, parameters, approval, access, states }: Options): string {
  return toCanonicalJson([
    { ...trigger, states: statesOf(trigger)?.toSorted() },
    parameters,
    approval,
    access,
    states?.toSorted(),
  ]);
}

function accessOf(current: Options | undefined, { access }: ConnectionInput): Options['access'] {
  return (access === undefined ? current?.access : access) ?? 'ALWAYS_ON';
}
