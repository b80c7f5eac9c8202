import { Select, TagsInput, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useOutletContext } from 'react-router';
import { at, bind, type Bound, list, patch, text } from '../forms/field';
import { PageForm } from '../forms/page-form';
import { Rows } from '../forms/rows';
import { useDraft } from '../forms/use-draft';
import { Section } from '../ui/page';

interface WorkflowDraft {
  workflow: Schemas['Workflow'] & { transitions: Schemas['Transition'][] };
}

const toDraft = ({ workflow }: Schemas['Agent']): WorkflowDraft => ({
  workflow: { ...workflow, transitions: workflow.transitions ?? [] },
});

export function WorkflowTab(): ReactNode {
  const agent = useOutletContext<Schemas['Agent']>();
  const draft = useDraft(toDraft(agent), {
    save: (client, value) => client.agents.update(agent.id, value),
    notice: 'Workflow saved',
    reread: toDraft,
  });
  const workflow = at(draft, 'workflow');
  const { states, initialState } = workflow.value;
  const setStates = (next: string[]): void =>
    patch(workflow, {
      states: next,
      initialState: next.includes(initialState) ? initialState : (next[0] ?? ''),
    });
  const stateSelect = (label: string, bound: Bound<string, string | null>): ReactNode => (
    <Select
      label={label}
      data={states}
      allowDeselect={false}
      {...bound}
      value={states.includes(bound.value) ? bound.value : null}
    />
  );
  return (
    <PageForm draft={draft}>
      <Section
        title="States"
        hint="A session is in one state at a time, and each connection can be limited to some."
      >
        <div className="field-row">
          <TagsInput
            label="State names"
            flex="3 1 260px"
            placeholder="Add a state"
            {...list(workflow, 'states')}
            onChange={setStates}
          />
          {stateSelect('Initial state', bind(workflow, 'initialState', ''))}
        </div>
      </Section>
      <Section title="Transitions" hint="The host takes these, or the model does with change_state.">
        <Rows
          field={at(workflow, 'transitions')}
          noun="transition"
          blank={{ name: '', from: initialState, to: states.at(-1) ?? '' }}
          hasLabels
        >
          {(transition) => (
            <>
              <TextInput label="Name" {...text(transition, 'name')} />
              {stateSelect('From', bind(transition, 'from', ''))}
              {stateSelect('To', bind(transition, 'to', ''))}
            </>
          )}
        </Rows>
      </Section>
    </PageForm>
  );
}
