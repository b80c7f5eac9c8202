import { Button, Group, Input, NativeSelect, SegmentedControl, Text, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { TemplateInput } from '../editors/template-input';
import { CredentialSelect } from '../forms/credential-select';
import { at, bind, type Field, patch, text } from '../forms/field';
import { named, Rows } from '../forms/rows';
import { Section } from '../ui/page';
import { StyleFields } from './style-fields';
import { BODY_KINDS, declaredNames, type ToolDraft, undeclaredNames } from './tool-draft';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD'];

export function RequestFields({ tool }: { tool: Field<ToolDraft> }): ReactNode {
  const declared = declaredNames(tool.value);
  return (
    <Section title="Request" hint="Write {name} wherever an argument or a variable goes.">
      <div className="field-row">
        <NativeSelect label="Method" flex="0 0 104px" data={METHODS} {...text(tool, 'method')} />
        <TemplateInput
          label="URL"
          placeholder="https://api.example.com/orders/{id}"
          declared={declared}
          {...bind(tool, 'url', '')}
        />
      </div>
      <Entries
        label="Query parameters"
        noun="query parameter"
        field={at(tool, 'queryParams')}
        hasStyle
        declared={declared}
      />
      <Entries label="Headers" noun="header" field={at(tool, 'headers')} declared={declared} />
      <Body tool={tool} declared={declared} />
      <Undeclared tool={tool} />
      <CredentialSelect field={tool} description="A sign-in that several tools share, kept under Settings." />
    </Section>
  );
}

interface EntriesProps {
  label: string;
  noun: string;
  field: Field<Schemas['Parameter'][]>;
  declared: string[];
  /** Whether an entry can say how a list or an object is written. */
  hasStyle?: boolean;
}

function Entries({ label, noun, field, declared, hasStyle }: EntriesProps): ReactNode {
  return (
    <div>
      <Text fw={600} mb={4}>
        {label}
      </Text>
      <Rows field={field} noun={noun} blank={{ key: '', value: '' }}>
        {(entry) => (
          <>
            <TextInput {...named('Name')} maw={{ xs: 200 }} {...text(entry, 'key')} />
            <TemplateInput
              label="Value"
              hideLabel
              placeholder="Value"
              declared={declared}
              {...bind(entry, 'value', '')}
            />
            {hasStyle && <StyleFields entry={entry} />}
          </>
        )}
      </Rows>
    </div>
  );
}

function Body({ tool, declared }: { tool: Field<ToolDraft>; declared: string[] }): ReactNode {
  const kind = tool.value.bodyKind;
  return (
    <>
      <Group gap="sm">
        <Input.Label labelElement="div">Body</Input.Label>
        <SegmentedControl
          size="xs"
          aria-label="Kind of body"
          data={[...BODY_KINDS]}
          value={kind}
          onChange={(bodyKind) => tool.set({ ...tool.value, bodyKind })}
        />
      </Group>
      {kind === 'Form' && (
        <Entries
          label="Form fields"
          noun="form field"
          field={at(tool, 'form')}
          hasStyle
          declared={declared}
        />
      )}
      {kind === 'Template' && (
        <TemplateInput
          label="Body"
          hideLabel
          minHeight="120px"
          placeholder='{"name": "{name}", "score": {score}}'
          description="JSON, unless a Content-Type header says otherwise. Values are escaped for you."
          declared={declared}
          {...bind(tool, 'body', '')}
        />
      )}
    </>
  );
}

function Undeclared({ tool }: { tool: Field<ToolDraft> }): ReactNode {
  const { arguments: declared, environment } = tool.value;
  return undeclaredNames(tool.value)
    .slice(0, 10)
    .map((name) => (
      <Group
        key={name}
        role="group"
        aria-label={`Declare ${name}`}
        gap="xs"
        px="sm"
        py={6}
        bg="var(--warning-wash)"
        bdrs="md"
      >
        <Text c="var(--warning-text)" mr="auto" className="user-text">
          {`{${name}}`} is not declared.
        </Text>
        <Button
          variant="default"
          size="compact-xs"
          onClick={() => patch(tool, { arguments: [...declared, { name, dataType: 'STRING' }] })}
        >
          Make it an argument
        </Button>
        <Button
          variant="default"
          size="compact-xs"
          onClick={() => patch(tool, { environment: [...environment, { name, source: 'TOOL' }] })}
        >
          Make it a variable
        </Button>
      </Group>
    ));
}
