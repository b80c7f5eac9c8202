import { Select, Stack, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useOutletContext } from 'react-router';
import { at, bind, type Bound, text } from '../forms/field';
import { PageForm } from '../forms/page-form';
import { named, Rows } from '../forms/rows';
import { useDraft } from '../forms/use-draft';
import { Section } from '../ui/page';
import { editingAgent } from './agent-source';
import { toWorkflowBody, toWorkflowDraft } from './workflow-draft';

export function WorkflowTab(): ReactNode {
  const agent = useOutletContext<Schemas['Agent']>();
  const draft = useDraft({
    keepAs: 'workflow',
    editing: editingAgent(agent, toWorkflowDraft),
    toBody: toWorkflowBody,
    notice: 'Workflow saved',
  });
  const workflow = at(draft, 'workflow');
  const { states, initialState } = workflow.value;
  const stateSelect = (label: string, bound: Bound<string, string | null>): ReactNode => (
    <Select
      label={label}
      placeholder="Choose a state"
      data={states.map(({ key, name }) => ({ value: key, label: name || 'Unnamed' }))}
      allowDeselect={false}
      {...bound}
      value={states.some(({ key }) => key === bound.value) ? bound.value : null}
    />
  );
  return (
    <PageForm draft={draft}>
      <Section
        title="States"
        hint="A session is in one state at a time, and each connection can be limited to some. Connections, skills and sessions follow a state that you rename."
      >
        <Stack maw={{ xs: 420 }}>
          <Rows
            field={at(workflow, 'states')}
            noun="state"
            blank={() => ({ key: `new ${Math.random()}`, name: '' })}
          >
            {(state) => <TextInput {...named('Name')} {...text(state, 'name')} />}
          </Rows>
          {stateSelect('Initial state', bind(workflow, 'initialState', ''))}
        </Stack>
      </Section>
      <Section title="Transitions" hint="The host takes these, or the model does with change_state.">
        <Rows
          field={at(workflow, 'transitions')}
          noun="transition"
          blank={{ name: '', from: initialState, to: states.at(-1)?.key ?? '' }}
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
