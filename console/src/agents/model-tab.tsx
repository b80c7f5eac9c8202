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
import { LackingSecrets } from '../ui/withheld';

type Setting = Schemas['AgentSetting'];

/** The model's fields stay while the provider is "None", and are then not sent. */
interface ModelDraft extends Pick<Setting, 'instructions' | 'temperature' | 'maxIterations'> {
  llm: Omit<Schemas['Llm'], 'provider'> & { provider: Schemas['Llm']['provider'] | '' };
}

const PROVIDERS = labelled({
  '': 'None',
  OPENAI: 'OpenAI',
  ANTHROPIC: 'Anthropic',
  GEMINI: 'Gemini',
  OPENAI_COMPATIBLE: 'OpenAI-compatible',
});

function toDraft({ instructions, temperature, maxIterations, llm }: Setting): ModelDraft {
  return {
    instructions,
    temperature,
    maxIterations,
    llm: llm ?? { provider: '', model: '', baseUrl: null, credentialId: null },
  };
}

function toBody({
  llm: { provider, baseUrl, ...llm },
  ...setting
}: ModelDraft): Schemas['UpdateAgentSetting'] {
  return { ...setting, llm: provider ? { ...llm, provider, baseUrl: baseUrl || null } : null };
}

export function ModelTab(): ReactNode {
  const { id } = useOutletContext<Schemas['Agent']>();
  return (
    <Loaded query={useAgentSetting(id)}>{(setting) => <ModelForm agentId={id} setting={setting} />}</Loaded>
  );
}

function ModelForm({ agentId, setting }: { agentId: string; setting: Setting }): ReactNode {
  const draft = useDraft({
    keepAs: 'model',
    toBody,
    editing: {
      stored: setting,
      toDraft,
      read: (client) => client.agents.getSetting(agentId),
      update: (client, _, changes) => client.agents.updateSetting(agentId, changes),
    },
    notice: 'Agent saved',
  });
  const llm = at(draft, 'llm');
  return (
    <PageForm draft={draft}>
      <LackingSecrets fields={{ baseUrl: toBody(draft.value).llm?.baseUrl }} />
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
        <NativeSelect label="Provider" maw={{ xs: 320 }} data={PROVIDERS} {...text(llm, 'provider')} />
        {llm.value.provider && <LlmFields llm={llm} setting={draft} />}
      </Section>
    </PageForm>
  );
}

function LlmFields({
  llm,
  setting,
}: {
  llm: Field<ModelDraft['llm']>;
  setting: Field<ModelDraft>;
}): ReactNode {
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
