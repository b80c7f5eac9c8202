import { Select } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useAgents } from '../api/catalogue';
import { ApprovalFields, EACH_OF_SKILL } from '../approvals/rule-fields';
import { at, bind, errorOf, type Field } from '../forms/field';
import { byName } from '../forms/options';
import { DialogForm } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { ParameterFields } from './parameter-fields';
import { type Ends, keyOf, type Target, toGroups, useTargets } from './targets';
import { AccessSelect, StatesInput, TriggerFields } from './trigger-fields';
import { BY_MODEL, kindOf, toTriggerBody } from './triggers';

/** What is already decided: a whole connection to edit, or one end of a new one. */
export type Given = Partial<Schemas['Connection']>;

interface ConnectionDraft extends Pick<
  Schemas['Connection'],
  'agentId' | 'access' | 'states' | 'parameters' | 'approval'
> {
  ends: Ends;
  trigger: Schemas['Trigger'];
}

function toDraft({
  agentId = '',
  toolId,
  builtIn,
  skillId,
  trigger,
  parameters = {},
  approval = null,
  access = 'ALWAYS_ON',
  states = null,
}: Given): ConnectionDraft {
  return {
    agentId,
    ends: { toolId, builtIn, skillId },
    trigger: trigger ?? BY_MODEL,
    parameters,
    approval,
    access,
    states,
  };
}

/** What was set for another target stays in the draft, and only what fits this one is sent. */
function toBody(
  { agentId, ends, trigger, parameters, approval, access, states }: ConnectionDraft,
  declared?: Schemas['Argument'][],
): Schemas['CreateConnection'] {
  if (ends.skillId) return { agentId, ...ends, approval, access, states };
  const fitting = Object.entries(parameters).filter(
    ([key]) => declared?.some(({ name }) => name === key) ?? true,
  );
  return {
    agentId,
    ...ends,
    trigger: toTriggerBody(trigger),
    parameters: Object.fromEntries(fitting),
    approval,
    access: kindOf(trigger) === 'DURING_CONVERSATION' && access === 'BY_SEARCH' ? access : 'ALWAYS_ON',
  };
}

export function ConnectionForm({ given, close }: { given: Given; close: () => void }): ReactNode {
  const { data: agents } = useAgents();
  const targets = useTargets();
  const targetOf = (ends: Ends): Target | undefined => targets.find(({ value }) => value === keyOf(ends));
  const draft = useDraft({
    toBody: (value: ConnectionDraft) => toBody(value, given.id ? undefined : targetOf(value.ends)?.arguments),
    creating: {
      blank: toDraft(given),
      create(client, body) {
        if (!body.agentId || !keyOf(body)) throw new Error('Choose what to connect.');
        return client.connections.create(body);
      },
    },
    editing: {
      stored: given.id ? (given as Schemas['Connection']) : undefined,
      toDraft,
      read: (client, { id }) => client.connections.get(id),
      update: (client, { id }, changes) => client.connections.update(id, changes),
    },
    notice: given.id ? 'Connection saved' : 'Connected',
    onSaved: close,
  });
  const { agentId, ends } = draft.value;
  const workflow = agents?.find(({ id }) => id === agentId)?.workflow;
  const target = targetOf(ends);
  const choose = (key: string | null): void =>
    draft.set({ ...draft.value, ends: targets.find(({ value }) => value === key)?.ends ?? {} });
  return (
    <DialogForm draft={draft} submit={given.id ? 'Save' : 'Connect'} onCancel={close}>
      {!given.agentId && (
        <Select
          label="Agent"
          placeholder="Choose an agent"
          searchable
          allowDeselect={false}
          data={byName(agents)}
          nothingFoundMessage="No such agent. Create one under Agents."
          {...bind(draft, 'agentId', '')}
          value={agentId || null}
        />
      )}
      {!keyOf(given) && (
        <Select
          label="Tool, skill or built-in"
          placeholder="Search"
          searchable
          limit={100}
          allowDeselect={false}
          data={toGroups(targets)}
          nothingFoundMessage="Nothing found"
          value={target?.value ?? null}
          onChange={choose}
          error={errorOf({ issues: draft.issues.filter(({ path }) => path[0] === 'builtIn') })}
        />
      )}
      {target && workflow && <Options draft={draft} workflow={workflow} declared={target.arguments} />}
      {target && workflow && (
        <ApprovalFields field={at(draft, 'approval')} label={ends.skillId ? EACH_OF_SKILL : undefined} />
      )}
    </DialogForm>
  );
}

interface OptionsProps {
  draft: Field<ConnectionDraft>;
  workflow: Schemas['Workflow'];
  declared: Schemas['Argument'][];
}

function Options({ draft, workflow, declared }: OptionsProps): ReactNode {
  if (draft.value.ends.skillId) {
    return (
      <div className="field-row">
        <AccessSelect field={draft} isSkill />
        <StatesInput field={draft} workflow={workflow} />
      </div>
    );
  }
  return (
    <>
      <div className="field-row">
        <TriggerFields field={at(draft, 'trigger')} workflow={workflow} />
      </div>
      {kindOf(draft.value.trigger) === 'DURING_CONVERSATION' && (
        <AccessSelect field={draft} isSkill={false} />
      )}
      <ParameterFields field={at(draft, 'parameters')} declared={declared} isOpen />
    </>
  );
}
