import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { at, type Field, flag, text } from './field';
import { NameInput, type OnRenamed } from './name-input';
import { labelled } from './options';
import { storedOf, withPreviousName } from './row-marks';
import { named, Rows } from './rows';
import { SecretInput } from './secret-input';

type Variable = Schemas['ToolVariable'];

const SOURCES = labelled({ TOOL: 'Set here', AGENT: 'From the agent' });
// Close to the server's default, and shown before the save so that a token is never typed in the clear.
const LOOKS_SECRET = /token|key|secret|pass|pwd|credential|auth|jwt|dsn|(?:^|_)pat(?:_|$)/i;

export const isSecretVariable = ({ name, secret }: Partial<Variable>): boolean =>
  secret ?? LOOKS_SECRET.test(name ?? '');

/** A value that was typed stays in the draft while the source is the agent, but is not sent. */
export function toVariablesBody(variables: Variable[]): Variable[] {
  return variables.map((variable) => {
    const stored = storedOf(variable);
    // What the form shows as a secret is stored as one.
    const secret = variable.secret ?? (isSecretVariable(variable) || undefined);
    // A new row must not inherit the value of a removed one that had its name.
    const own = stored ? variable.value : (variable.value ?? null);
    const value = variable.source !== 'AGENT' ? own : stored?.source === 'AGENT' ? stored.value : null;
    return { ...withPreviousName(variable), secret, value };
  });
}

interface Props {
  field: Field<Variable[]>;
  /** A tool's variable may come from its agent. */
  hasSource?: boolean;
  onRenamed?: OnRenamed;
}

export function Variables({ field, hasSource, onRenamed }: Props): ReactNode {
  return (
    <Rows field={field} noun="variable" blank={hasSource ? { name: '', source: 'TOOL' } : { name: '' }}>
      {(variable) => (
        <>
          <NameInput row={variable} onRenamed={onRenamed} />
          {variable.value.source && (
            <NativeSelect aria-label="Source" data={SOURCES} {...text(variable, 'source')} />
          )}
          <Value variable={variable} />
          <Checkbox
            label="Secret"
            flex="0 1 auto"
            mt={8}
            {...flag(variable, 'secret', isSecretVariable(variable.value))}
          />
        </>
      )}
    </Rows>
  );
}

function Value({ variable }: { variable: Field<Variable> }): ReactNode {
  const { source, hasValue } = variable.value;
  if (source === 'AGENT') {
    const stored = storedOf(variable.value);
    const ofStored =
      stored?.source === 'AGENT'
        ? `Without either, it is ${stored.value ?? 'a stored secret'}.`
        : 'Saving erases the stored value.';
    return (
      <TextInput
        aria-label="Value"
        placeholder="Agent or session"
        description={hasValue && ofStored}
        disabled
      />
    );
  }
  if (!isSecretVariable(variable.value))
    return <TextInput {...named('Value')} {...text(variable, 'value')} />;
  return <SecretInput {...named('Value')} field={at(variable, 'value')} isStored={hasValue} canClear />;
}
