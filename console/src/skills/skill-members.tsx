import { CloseButton, type ComboboxData, Group, Input, Paper, Select, Stack, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { useAgents } from '../api/catalogue';
import { ParameterFields } from '../connections/parameter-fields';
import { keyOf, pathOf, toGroups, useTargets } from '../connections/targets';
import { AccessSelect, StatesInput, TriggerFields } from '../connections/trigger-fields';
import { BY_MODEL } from '../connections/triggers';
import { at, errorOf, type Field, itemsOf } from '../forms/field';
import { byName } from '../forms/options';
import { named, Rows } from '../forms/rows';
import { describeUsage } from '../ui/badges';
import { TextLink } from '../ui/links';
import { Section } from '../ui/page';
import type { SkillAgent, SkillTool } from './skill-draft';

export function SkillTools({ field }: { field: Field<SkillTool[]> }): ReactNode {
  const targets = useTargets();
  const unused = targets.filter(
    ({ group, value }) => group !== 'Skills' && !field.value.some((entry) => keyOf(entry) === value),
  );
  const add = (key: string): void => {
    const {
      ends: { toolId = null, builtIn = null },
      label,
    } = unused.find(({ value }) => value === key)!;
    field.set([
      ...field.value,
      { toolId, builtIn, name: label, triggers: [BY_MODEL], parameters: {}, usage: { runs: 0, errors: 0 } },
    ]);
  };
  return (
    <Section title="Tools" hint="What the skill brings, and when each one runs.">
      {itemsOf(field).map((entry, index) => (
        <Member
          key={keyOf(entry.value)}
          field={entry}
          to={pathOf(entry.value)}
          hint={`${describeUsage(entry.value.usage)} in 3 days`}
          onRemove={() => field.set(field.value.toSpliced(index, 1))}
        >
          <Rows
            field={at(entry, 'triggers')}
            noun="trigger"
            blank={{ type: 'ON_EVENT', event: 'SESSION_START' }}
            hasLabels
          >
            {(trigger) => <TriggerFields field={trigger} />}
          </Rows>
          <ParameterFields
            field={at(entry, 'parameters')}
            declared={targets.find(({ value }) => value === keyOf(entry.value))?.arguments ?? []}
          />
        </Member>
      ))}
      <Adder label="Add a tool" data={toGroups(unused)} onAdd={add} />
    </Section>
  );
}

export function SkillAgents({ field }: { field: Field<SkillAgent[]> }): ReactNode {
  const { data: agents = [] } = useAgents();
  const unused = agents.filter(({ id }) => !field.value.some((entry) => entry.id === id));
  const add = (id: string): void =>
    field.set([
      ...field.value,
      { id, name: unused.find((agent) => agent.id === id)!.name, access: 'ALWAYS_ON', states: null },
    ]);
  return (
    <Section title="Connected agents" hint="Who has the skill, and how their model reaches it.">
      {itemsOf(field).map((entry, index) => (
        <Member
          key={entry.value.connectionId ?? entry.value.id}
          field={entry}
          to={`/agents/${entry.value.id}`}
          onRemove={() => field.set(field.value.toSpliced(index, 1))}
        >
          <div className="field-row">
            <AccessSelect field={entry} isSkill />
            <StatesInput field={entry} workflow={agents.find(({ id }) => id === entry.value.id)?.workflow} />
          </div>
        </Member>
      ))}
      <Adder label="Connect an agent" data={byName(unused)} onAdd={add} />
    </Section>
  );
}

interface MemberProps {
  field: Field<{ name: string }>;
  to: string;
  hint?: string;
  onRemove: () => void;
  children: ReactNode;
}

function Member({
  field: {
    value: { name },
    issues,
  },
  to,
  hint,
  onRemove,
  children,
}: MemberProps): ReactNode {
  const error = errorOf({ issues: issues.filter(({ path }) => path.length < 2) });
  return (
    <Paper withBorder p="sm" role="group" aria-label={name}>
      <Stack gap="xs">
        <Group gap="xs" wrap="nowrap">
          <TextLink to={to}>{name}</TextLink>
          <Text size="xs" c="dimmed">
            {hint}
          </Text>
          <CloseButton ml="auto" aria-label={`Remove ${name}`} onClick={onRemove} />
        </Group>
        {children}
        {error && <Input.Error>{error}</Input.Error>}
      </Stack>
    </Paper>
  );
}

function Adder({
  label,
  data,
  onAdd,
}: {
  label: string;
  data: ComboboxData;
  onAdd: (value: string) => void;
}): ReactNode {
  const [search, setSearch] = useState('');
  const add = (value: string | null): void => {
    if (value) onAdd(value);
    setSearch('');
  };
  return (
    <Select
      {...named(label)}
      maw={360}
      leftSection={<IconPlus size={16} />}
      searchable
      limit={100}
      data={data}
      value={null}
      searchValue={search}
      onSearchChange={setSearch}
      onChange={add}
      nothingFoundMessage="Nothing more to add"
    />
  );
}
