import { Button, Checkbox, Group, MultiSelect, Text, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useModules } from '../api/catalogue';
import { at, errorOf, type Field, flag, text } from '../forms/field';
import { byName } from '../forms/options';
import { Editable } from '../forms/page-form';
import { Section } from '../ui/page';
import type { ModuleDraft } from './module-draft';

interface Props {
  module: Field<ModuleDraft>;
  moduleId?: number;
  onShow: (file: string) => void;
}

export function ModuleFields({ module, moduleId, onShow }: Props): ReactNode {
  const others = useModules().data?.filter(({ id }) => id !== moduleId);
  const requirements = at(module, 'requirements');
  const dependencies = at(module, 'dependencyIds');
  return (
    <Section title="Module">
      <Editable>
        <TextInput label="Module name" withAsterisk {...text(module, 'name')} />
        <Textarea
          label="Requirements"
          className="mono"
          autosize
          minRows={2}
          placeholder="requests>=2.32"
          description="One a line, as in requirements.txt."
          value={requirements.value.join('\n')}
          error={errorOf(requirements)}
          onChange={({ target }) => requirements.set(target.value.split('\n'))}
        />
        <MultiSelect
          label="Dependencies"
          placeholder="Modules that it imports"
          searchable
          data={byName(others)}
          nothingFoundMessage="No other modules"
          value={dependencies.value.map(String)}
          error={errorOf(dependencies)}
          onChange={(ids) => dependencies.set(ids.map(Number))}
        />
        <Checkbox
          label="Isolated"
          description="Other modules import its files under its name."
          {...flag(module, 'isolated')}
        />
      </Editable>
      <div>
        <Text fw={600} mb={4}>
          Files
        </Text>
        <Group gap={6}>
          {module.value.files.map(({ name }, index) => (
            <Button key={index} variant="default" size="compact-xs" onClick={() => onShow(name)}>
              {name || 'Unnamed'}
            </Button>
          ))}
        </Group>
      </div>
    </Section>
  );
}
