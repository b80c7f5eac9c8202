import { NativeSelect, NumberInput, Textarea, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useOutletContext } from 'react-router';
import { useAgentSetting } from '../api/catalogue';
import { CredentialSelect } from '../forms/credential-select';
import { at, type Field, number, text } from '../forms/field';
import { labelled } from '../forms/options';
import { PageForm } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';

type Llm = Schemas['Llm'];
type Setting = Pick<Schemas['AgentSetting'], 'instructions' | 'temperature' | 'maxIterations' | 'llm'>;

const PROVIDERS = labelled({
  '': 'None',
  OPENAI: 'OpenAI',
  ANTHROPIC: 'Anthropic',
  GEMINI: 'Gemini',
  OPENAI_COMPATIBLE: 'OpenAI-compatible',
});

// Without `customToolIds`, which would undo connections made since the read.
const toDraft = ({ instructions, temperature, maxIterations, llm }: Setting): Setting => ({
  instructions,
  temperature,
  maxIterations,
  llm,
});

export function ModelTab(): ReactNode {
  const { id } = useOutletContext<Schemas['Agent']>();
  return (
    <Loaded query={useAgentSetting(id)}>{(setting) => <ModelForm agentId={id} setting={setting} />}</Loaded>
  );
}

function ModelForm({ agentId, setting }: { agentId: string; setting: Setting }): ReactNode {
  const draft = useDraft(toDraft(setting), {
    save: (client, { llm, ...rest }) =>
      client.agents.updateSetting(agentId, { ...rest, llm: llm && { ...llm, baseUrl: llm.baseUrl || null } }),
    notice: 'Agent saved',
    reread: toDraft,
  });
  const llm = at(draft, 'llm');
  const choose = (provider: string): void =>
    llm.set(provider ? { model: '', ...llm.value, provider: provider as Llm['provider'] } : null);
  return (
    <PageForm draft={draft}>
      <Section title="Instructions" hint="The start of the prompt. Active skills add theirs after it.">
        <Textarea
          aria-label="Instructions"
          autosize
          minRows={6}
          maxRows={24}
          placeholder="You help customers with their orders."
          {...text(draft, 'instructions')}
        />
      </Section>
      <Section
        title="Model"
        hint="For chat and describe_image. Without one, you play the model in the Playground, and hosts bring their own."
      >
        <NativeSelect
          label="Provider"
          maw={{ xs: 320 }}
          data={PROVIDERS}
          value={llm.value?.provider ?? ''}
          onChange={({ target }) => choose(target.value)}
        />
        {llm.value && <LlmFields llm={{ ...llm, value: llm.value }} setting={draft} />}
      </Section>
    </PageForm>
  );
}

function LlmFields({ llm, setting }: { llm: Field<Llm>; setting: Field<Setting> }): ReactNode {
  const needsUrl = llm.value.provider === 'OPENAI_COMPATIBLE';
  return (
    <>
      <div className="field-row">
        <TextInput label="Model name" withAsterisk {...text(llm, 'model')} />
        <TextInput
          label="Base URL"
          withAsterisk={needsUrl}
          placeholder={needsUrl ? 'http://localhost:11434/v1' : "The provider's own"}
          {...text(llm, 'baseUrl')}
        />
      </div>
      <div className="field-row">
        <CredentialSelect field={llm} description="Holds the provider's key." />
        <NumberInput
          label="Temperature"
          min={0}
          max={2}
          step={0.1}
          placeholder="The provider's default"
          {...number(setting, 'temperature')}
        />
        <NumberInput
          label="Model calls per turn"
          min={1}
          max={100}
          allowDecimal={false}
          placeholder="10"
          {...number(setting, 'maxIterations')}
        />
      </div>
    </>
  );
}
