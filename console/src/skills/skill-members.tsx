import { CloseButton, type ComboboxData, Group, Input, Paper, Select, Stack, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useAgents } from '../api/catalogue';
import { ApprovalFields, EACH_OF_SKILL } from '../approvals/rule-fields';
import { ParameterFields } from '../connections/parameter-fields';
import { keyOf, pathOf, type Target, toGroups, useTargets } from '../connections/targets';
import { AccessSelect, StatesInput, TriggerFields } from '../connections/trigger-fields';
import { BY_MODEL } from '../connections/triggers';
import { at, errorOf, type Field, itemsOf } from '../forms/field';
import { byName } from '../forms/options';
import { rowIdOf } from '../forms/row-marks';
import { named, Rows } from '../forms/rows';
import { removeRow, useUndo } from '../forms/undo';
import { describeUsage, IfInactive } from '../ui/badges';
import { TextLink } from '../ui/links';
import { Section } from '../ui/page';
import type { SkillConnection, SkillTool } from './skill-draft';

export function SkillTools({
  field,
  stored = [],
}: {
  field: Field<SkillTool[]>;
  stored?: Schemas['SkillTool'][];
}): ReactNode {
  const targets = useTargets();
  const undo = useUndo(field);
  const targetOf = (entry: SkillTool): Target | undefined =>
    targets.find(({ value }) => value === keyOf(entry));
  const usageOf = (entry: SkillTool): Schemas['Usage'] =>
    stored.find((tool) => keyOf(tool) === keyOf(entry))?.usage ?? { runs: 0, errors: 0 };
  const unused = targets.filter(
    ({ group, value }) => group !== 'Skills' && !field.value.some((entry) => keyOf(entry) === value),
  );
  const add = (key: string): void => {
    const {
      ends: { toolId = null, builtIn = null },
      label,
    } = unused.find(({ value }) => value === key)!;
    field.set(
      [
        ...field.value,
        { toolId, builtIn, name: label, triggers: [BY_MODEL], parameters: {}, approval: null },
      ],
      [field.value.length],
    );
  };
  return (
    <Section title="Tools" hint="What the skill brings, and when each one runs.">
      {itemsOf(field).map((entry, index) => (
        <Member
          key={rowIdOf(entry.value)}
          field={entry}
          to={pathOf(entry.value)}
          status={targetOf(entry.value)?.status}
          hint={`${describeUsage(usageOf(entry.value))} in 3 days`}
          onRemove={() => removeRow(field, undo, index, entry.value.name)}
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
            declared={targetOf(entry.value)?.arguments ?? []}
          />
          <ApprovalFields field={at(entry, 'approval')} />
        </Member>
      ))}
      {undo.notice}
      <Adder label="Add a tool" data={toGroups(unused)} onAdd={add} />
    </Section>
  );
}

export function SkillAgents({ field }: { field: Field<SkillConnection[]> }): ReactNode {
  const { data: agents = [] } = useAgents();
  const undo = useUndo(field);
  const unused = agents.filter(({ id }) => !field.value.some(({ agentId }) => agentId === id));
  const add = (agentId: string): void => {
    const { name } = unused.find(({ id }) => id === agentId)!;
    field.set(
      [...field.value, { agentId, name, access: 'ALWAYS_ON', states: null, approval: null }],
      [field.value.length],
    );
  };
  return (
    <Section title="Connected agents" hint="Who has the skill, and how their model reaches it.">
      {itemsOf(field).map((entry, index) => (
        <Member
          key={rowIdOf(entry.value)}
          field={entry}
          to={`/agents/${entry.value.agentId}`}
          onRemove={() => removeRow(field, undo, index, entry.value.name)}
        >
          <div className="field-row">
            <AccessSelect field={entry} isSkill />
            <StatesInput
              field={entry}
              workflow={agents.find(({ id }) => id === entry.value.agentId)?.workflow}
            />
          </div>
          <ApprovalFields field={at(entry, 'approval')} label={EACH_OF_SKILL} />
        </Member>
      ))}
      {undo.notice}
      <Adder label="Connect an agent" data={byName(unused)} onAdd={add} />
    </Section>
  );
}

const HAVE_INPUTS: unknown[] = ['triggers', 'parameters', 'approval', 'access', 'states'];

interface MemberProps {
  field: Field<{ name: string }>;
  to: string;
  status?: string;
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
  status,
  hint,
  onRemove,
  children,
}: MemberProps): ReactNode {
  const error = errorOf({
    issues: issues.filter(
      ({ path }) => !HAVE_INPUTS.includes(path[0]) || (path[0] === 'parameters' && path.length === 1),
    ),
  });
  return (
    <Paper withBorder p="sm" role="group" aria-label={name}>
      <Stack gap="xs">
        <Group gap="xs">
          <TextLink to={to}>{name}</TextLink>
          <IfInactive status={status} />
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
