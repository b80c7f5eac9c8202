import { Group, NativeSelect, Stack, Switch, Text, Textarea, TextInput } from '@mantine/core';
import { type ChangeEvent, Fragment, type ReactNode, useState } from 'react';
import { errorOf, issuesUnder } from '../forms/field';
import type { Issue } from '../forms/problems';
import { type Input, toFields, toJsonText, type Typed, typedFor } from './call-values';
import { UploadButton } from './files';

const HINTS: Record<string, string> = { any: 'JSON, or text', file: "A file's handle, or a public URL" };

interface Props {
  inputs: Input[];
  typed: Typed;
  onChange: (typed: Typed) => void;
  issues?: Issue[];
}

export function ArgumentsForm({ inputs, typed, onChange, issues = [] }: Props): ReactNode {
  const [refused, setRefused] = useState<{ json: string; problem: string }>();
  const isJson = typed.json !== undefined;
  if (inputs.length === 0 && !isJson) return <Text c="dimmed">It takes no arguments.</Text>;
  const fill = ({ name }: Input, text: string): void =>
    onChange({ fields: { ...typed.fields, [name]: text } });
  const switchMode = (): void => {
    if (typed.json === undefined) return onChange({ ...typed, json: toJsonText(inputs, typed) });
    const spread = toFields(inputs, typed.json);
    if ('problem' in spread) setRefused({ ...spread, json: typed.json });
    else onChange(spread);
  };
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <Text size="xs" fw={600} c="dimmed">
          Arguments
        </Text>
        <Switch size="xs" label="As JSON" checked={isJson} onChange={switchMode} />
      </Group>
      {isJson ? (
        <Textarea
          aria-label="Arguments as JSON"
          className="mono"
          autosize
          minRows={3}
          value={typed.json}
          error={refused && refused.json === typed.json ? refused.problem : errorOf({ issues })}
          onChange={({ target }) => onChange({ ...typed, json: target.value })}
        />
      ) : (
        inputs.map((input, index) => (
          <Fragment key={index}>
            <ArgumentInput
              input={input}
              value={typedFor(typed, input.name)}
              error={errorOf({ issues: issuesUnder(issues, input.name) })}
              onChange={({ target }) => fill(input, target.value)}
            />
            {input.type === 'file' && (
              <UploadButton onUploaded={({ id }) => fill(input, id)}>{`Upload ${input.name}`}</UploadButton>
            )}
          </Fragment>
        ))
      )}
    </Stack>
  );
}

interface InputProps {
  input: Input;
  value: string;
  error: ReactNode;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) => void;
}

function ArgumentInput({ input, ...bound }: InputProps): ReactNode {
  const { name, type, required, description, choices, byDefault, secret } = input;
  const shared = { ...bound, label: name, description, withAsterisk: required };
  const placeholder = byDefault === undefined ? (HINTS[type] ?? type) : `Default: ${byDefault}`;
  if (choices) {
    const options = new Map(choices.map(({ value, label }) => [value, label]));
    // A value that is not among the choices is shown all the same, because it would be sent.
    if (bound.value && !options.has(bound.value)) options.set(bound.value, `${bound.value} (not allowed)`);
    const data = [['', byDefault ? placeholder : 'Not set'] as const, ...options];
    return <NativeSelect {...shared} data={data.map(([value, label]) => ({ value, label }))} />;
  }
  if (type === 'object' || type === 'array') {
    return <Textarea {...shared} className="mono" autosize minRows={2} placeholder={`${type}, as JSON`} />;
  }
  // A field of one line would hide the line breaks, and drop them at the next key press.
  if (bound.value.includes('\n')) return <Textarea {...shared} autosize />;
  return (
    <TextInput {...shared} placeholder={placeholder} type={secret ? 'password' : 'text'} autoComplete="off" />
  );
}
