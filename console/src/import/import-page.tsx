import { Button, FileButton, Group, NativeSelect, Select, Textarea, TextInput } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useAgents } from '../api/catalogue';
import { AccessSelect } from '../connections/trigger-fields';
import { CredentialSelect } from '../forms/credential-select';
import { at, bind, type Field, text } from '../forms/field';
import { byName, labelled } from '../forms/options';
import { Editable, PageForm } from '../forms/page-form';
import { named, Rows } from '../forms/rows';
import { useUndo } from '../forms/undo';
import { useDraft } from '../forms/use-draft';
import { Page, Section } from '../ui/page';
import { ImportPreview } from './import-preview';

interface ImportDraft {
  document: string;
  url: string;
  source: string;
  baseUrl: string;
  credentialId: number | null;
  bind: { name: string; from: string; value: string }[];
  connect: { agentId: string | null; access: 'ALWAYS_ON' | 'BY_SEARCH' };
}

const BLANK: ImportDraft = {
  document: '',
  url: '',
  source: '',
  baseUrl: '',
  credentialId: null,
  bind: [],
  connect: { agentId: null, access: 'ALWAYS_ON' },
};
const BIND_FROM = labelled({ environment: 'From a variable', value: 'A fixed value' });
// A textarea with megabytes in it stalls on every key press.
const MAX_EDITABLE_CHARS = 300_000;

function toRequest({
  document,
  url,
  source,
  baseUrl,
  credentialId,
  bind: bound,
  connect: { agentId, access },
}: ImportDraft): Schemas['ImportTools'] {
  return {
    document: document.trim() ? document : undefined,
    url: url.trim() || undefined,
    source: source || undefined,
    baseUrl: baseUrl || undefined,
    credentialId,
    // An empty `bind` would undo the bindings of the last import.
    bind:
      bound.length > 0
        ? Object.fromEntries(bound.map(({ name, from, value }) => [name, { [from]: value }]))
        : undefined,
    connect: agentId ? { agentId, access } : undefined,
  };
}

export function ImportPage(): ReactNode {
  const [preview, setPreview] = useState<Schemas['ImportReport']>();
  // Kept here, so that the choice outlasts a change of the options.
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const draft = useDraft({
    keepAs: 'import',
    toBody: toRequest,
    creating: {
      blank: BLANK,
      isPreview: true,
      create: (client, request) => client.tools.import({ ...request, dryRun: true }),
    },
    onSaved: (report) => setPreview(report),
  });
  return (
    <Page
      title="Import from OpenAPI"
      parent={{ to: '/tools', label: 'Tools' }}
      hint="Each operation becomes an ordinary HTTP tool. Importing again updates those tools, and keeps what people changed in them."
    >
      {preview ? (
        <ImportPreview
          preview={preview}
          request={toRequest(draft.value)}
          leftOut={leftOut}
          onLeaveOut={setLeftOut}
          onBack={() => setPreview(undefined)}
        />
      ) : (
        <PageForm draft={draft} submit="Preview" refused="There is no preview.">
          {/* The preview must be of what the form holds. */}
          <Editable isLocked={draft.isSaving}>
            <DocumentFields draft={draft} />
            <OptionFields draft={draft} />
            <ConnectFields connect={at(draft, 'connect')} />
          </Editable>
        </PageForm>
      )}
    </Page>
  );
}

function DocumentFields({ draft }: { draft: Field<ImportDraft> }): ReactNode {
  const document = at(draft, 'document');
  const isHuge = document.value.length > MAX_EDITABLE_CHARS;
  const undo = useUndo(document);
  const replace = (content: string, words: string): void => {
    const before = document.value;
    if (before.trim()) undo.lose(content, { words, restore: () => before });
    else document.set(content);
  };
  const upload = (
    <Group gap="xs">
      {isHuge && (
        <Button variant="default" size="xs" onClick={() => replace('', 'Removed the document')}>
          Remove
        </Button>
      )}
      <FileButton
        accept=".json,.yaml,.yml"
        inputProps={{ 'aria-label': 'OpenAPI file', value: '' }}
        onChange={(file) =>
          void file?.text().then((content) => replace(content, `Replaced the document with ${file.name}`))
        }
      >
        {(props) => (
          <Button {...props} variant="default" size="xs" leftSection={<IconUpload size={14} />}>
            Upload a file
          </Button>
        )}
      </FileButton>
    </Group>
  );
  return (
    <Section title="Source" hint="Swagger 2.0, or OpenAPI 3.0 or 3.1, as JSON or YAML." actions={upload}>
      <TextInput
        label="Document URL"
        placeholder="https://api.example.com/openapi.json"
        {...text(draft, 'url')}
      />
      <Textarea
        label="Or the document itself"
        className="mono"
        rows={10}
        resize="vertical"
        spellCheck={false}
        placeholder="openapi: 3.1.0"
        {...text(draft, 'document')}
        {...(isHuge && {
          readOnly: true,
          value: document.value.slice(0, 5000),
          description: 'This document is large, so only its start is shown.',
        })}
      />
      {undo.notice}
    </Section>
  );
}

function ConnectFields({ connect }: { connect: Field<ImportDraft['connect']> }): ReactNode {
  const agents = byName(useAgents().data);
  return (
    <Section title="Connect" hint="Gives an agent the tools that its model does not have yet.">
      <div className="field-row">
        <Select
          label="Agent"
          placeholder="None"
          searchable
          clearable
          nothingFoundMessage="No such agent"
          data={agents}
          {...bind<'agentId', string | null>(connect, 'agentId', null)}
        />
        {connect.value.agentId && <AccessSelect field={connect} isSkill={false} />}
      </div>
    </Section>
  );
}

function OptionFields({ draft }: { draft: Field<ImportDraft> }): ReactNode {
  return (
    <Section
      title="Options"
      hint="Where you leave one empty, tools that were imported before keep what they have."
    >
      <div className="field-row">
        <TextInput
          label="Base URL"
          placeholder="From the document"
          description="An address, or a variable such as {BASE_URL}."
          {...text(draft, 'baseUrl')}
        />
        <CredentialSelect field={draft} description="Signs every request." />
        <TextInput
          label="Source name"
          placeholder="The document's title"
          description="What a later import matches on."
          {...text(draft, 'source')}
        />
      </div>

      <Rows
        field={at(draft, 'bind')}
        noun="fixed parameter"
        blank={{ name: '', from: 'environment', value: '' }}
      >
        {(entry) => (
          <>
            <TextInput {...named('Parameter')} {...text(entry, 'name')} />
            <NativeSelect aria-label="Set from" data={BIND_FROM} {...text(entry, 'from')} />
            <TextInput
              {...named(entry.value.from === 'value' ? 'Value' : 'Variable')}
              {...text(entry, 'value')}
            />
          </>
        )}
      </Rows>
    </Section>
  );
}
