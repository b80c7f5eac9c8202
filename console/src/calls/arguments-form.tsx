import { Group, NativeSelect, Stack, Switch, Text, Textarea, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ChangeEvent, ReactNode } from 'react';
import { errorOf } from '../forms/field';
import { type Input, toJsonText, type Typed, typedFor } from './call-values';

interface Props {
  inputs: Input[];
  typed: Typed;
  onChange: (typed: Typed) => void;
  issues?: Schemas['Issue'][];
}

export function ArgumentsForm({ inputs, typed, onChange, issues = [] }: Props): ReactNode {
  if (inputs.length === 0) return <Text c="dimmed">It takes no arguments.</Text>;
  const isJson = typed.json !== undefined;
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <Text size="xs" fw={600} c="dimmed">
          Arguments
        </Text>
        <Switch
          size="xs"
          label="As JSON"
          checked={isJson}
          onChange={() => onChange({ ...typed, json: isJson ? undefined : toJsonText(inputs, typed) })}
        />
      </Group>
      {isJson ? (
        <Textarea
          aria-label="Arguments as JSON"
          className="mono"
          autosize
          minRows={3}
          value={typed.json}
          onChange={({ target }) => onChange({ ...typed, json: target.value })}
        />
      ) : (
        inputs.map((input, index) => (
          <ArgumentInput
            key={index}
            input={input}
            value={typedFor(typed, input.name)}
            error={errorOf({ issues: issues.filter(({ path }) => path.includes(input.name)) })}
            onChange={({ target }) => onChange({ fields: { ...typed.fields, [input.name]: target.value } })}
          />
        ))
      )}
    </Stack>
  );
}

interface InputProps {
  input: Input;
  value: string;
  error?: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) => void;
}

function ArgumentInput({ input, ...bound }: InputProps): ReactNode {
  const { name, type, required, description, choices, byDefault, secret } = input;
  const shared = { ...bound, label: name, description, withAsterisk: required };
  const placeholder = byDefault === undefined ? type : `Default: ${byDefault}`;
  if (choices)
    return (
      <NativeSelect
        {...shared}
        data={[
          { value: '', label: byDefault ? placeholder : 'Not set' },
          ...new Set(choices.filter(Boolean)),
        ]}
      />
    );
  if (type === 'object' || type === 'array') {
    return <Textarea {...shared} className="mono" autosize minRows={2} placeholder={`${type}, as JSON`} />;
  }
  return (
    <TextInput {...shared} placeholder={placeholder} type={secret ? 'password' : 'text'} autoComplete="off" />
  );
}
