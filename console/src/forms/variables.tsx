import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { at, type Field, flag, patch, text } from './field';
import { labelled } from './options';
import { named, Rows } from './rows';
import { SecretInput } from './secret-input';

type Variable = Schemas['ToolVariable'];

const SOURCES = labelled({ TOOL: 'Set here', AGENT: 'From the agent' });
// The server's default, shown before the save so that a token is never typed in the clear.
const LOOKS_SECRET = /token|key|secret|password|credential/i;

interface Props {
  field: Field<Variable[]>;
  /** A tool's variable may come from its agent. */
  hasSource?: boolean;
}

export function Variables({ field, hasSource }: Props): ReactNode {
  return (
    <Rows field={field} noun="variable" blank={hasSource ? { name: '', source: 'TOOL' } : { name: '' }}>
      {(variable) => <VariableFields variable={variable} />}
    </Rows>
  );
}

function VariableFields({ variable }: { variable: Field<Variable> }): ReactNode {
  const { name, source, hasValue } = variable.value;
  const secret = flag(variable, 'secret', LOOKS_SECRET.test(name));
  const renderValue = (): ReactNode => {
    if (source === 'AGENT') return <TextInput aria-label="Value" placeholder="Agent or session" disabled />;
    if (!secret.checked) return <TextInput {...named('Value')} {...text(variable, 'value')} />;
    return <SecretInput {...named('Value')} field={at(variable, 'value')} isStored={hasValue} canClear />;
  };
  return (
    <>
      {/* A secret is stored under its name, so a renamed one needs its value again. */}
      <TextInput
        {...named('Name')}
        {...text(variable, 'name')}
        onChange={({ target }) => patch(variable, { name: target.value, hasValue: undefined })}
      />
      {source && (
        <NativeSelect
          aria-label="Source"
          data={SOURCES}
          value={source}
          onChange={({ target }) =>
            patch(variable, { source: target.value as Variable['source'], value: null })
          }
        />
      )}
      {renderValue()}
      <Checkbox label="Secret" flex="0 1 auto" mt={8} {...secret} />
    </>
  );
}
