import { Button, Checkbox, Group, List, Stack, Text, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { useWrite } from '../api/hooks';
import { named } from '../forms/rows';
import { Action } from '../ui/action';
import { Status } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { count } from '../ui/format';
import { Failure, Warnings } from '../ui/notices';
import { Section } from '../ui/page';
import { Paged } from '../ui/paged';

type Imported = Schemas['ImportedTool'];

const CHANGES: Record<string, string> = { CREATED: 'New', UPDATED: 'Changed' };
const COLUMNS: Column<Imported>[] = [
  { title: 'Operation', width: 320, cell: ({ operation }) => <code className="user-text">{operation}</code> },
  { title: 'Arguments', isMinor: true, align: 'right', cell: (tool) => tool.arguments.length },
  {
    title: 'Change',
    cell: ({ change }) => (
      <Status status={change === 'CREATED' ? 'ACTIVE' : change} label={CHANGES[change] ?? 'Unchanged'} />
    ),
  },
];

interface Props {
  preview: Schemas['ImportReport'];
  request: Schemas['ImportTools'];
  onBack: () => void;
}

export function ImportPreview({ preview, request, onBack }: Props): ReactNode {
  const navigate = useNavigate();
  const [chosen, setChosen] = useState(new Set(preview.tools.map(({ operation }) => operation)));
  const operations = chosen.size < preview.tools.length ? [...chosen] : undefined;
  const importing = useWrite((client) => client.tools.import({ ...request, operations }), {
    notice: `Imported ${count(chosen.size, 'tool')}`,
    onSuccess: () => navigate('/tools'),
  });
  return (
    <>
      <Warnings warnings={preview.warnings} />
      <Section title={preview.source} hint="Nothing has been imported yet. Choose the operations to keep.">
        <Operations tools={preview.tools} chosen={chosen} onChange={setChosen} />
      </Section>
      {preview.skipped.length > 0 && (
        <Section title="Skipped" hint="These cannot become tools.">
          <List size="sm">
            {preview.skipped.map(({ operation, reason }) => (
              <List.Item key={operation}>
                <code>{operation}</code>: {reason}
              </List.Item>
            ))}
          </List>
        </Section>
      )}
      <Stack className="save-bar" gap="xs">
        <Failure error={importing.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onBack}>
            Back
          </Button>
          <Action
            loading={importing.isPending}
            blocked={chosen.size === 0 && 'Choose at least one operation.'}
            onClick={() => importing.mutate()}
          >
            Import {count(chosen.size, 'tool')}
          </Action>
        </Group>
      </Stack>
    </>
  );
}

interface OperationsProps {
  tools: Imported[];
  chosen: Set<string>;
  onChange: (chosen: Set<string>) => void;
}

function Operations({ tools, chosen, onChange }: OperationsProps): ReactNode {
  const [search, setSearch] = useState('');
  const found = tools.filter(({ name, operation, tags }) =>
    [name, operation, ...tags].join(' ').toLowerCase().includes(search.toLowerCase()),
  );
  const foundChosen = found.filter(({ operation }) => chosen.has(operation)).length;
  const choose = (some: Imported[], isOn: boolean): void => {
    const next = new Set(chosen);
    for (const { operation } of some) next[isOn ? 'add' : 'delete'](operation);
    onChange(next);
  };
  const choice: Column<Imported> = {
    title: 'Tool',
    cell: (tool) => (
      <Checkbox
        label={tool.name}
        description={
          <Text span size="xs" lineClamp={1}>
            {tool.description}
          </Text>
        }
        checked={chosen.has(tool.operation)}
        onChange={({ target }) => choose([tool], target.checked)}
      />
    ),
  };
  return (
    <>
      <Group justify="space-between">
        <Checkbox
          ml={13}
          label={search ? 'All that match' : 'All'}
          checked={foundChosen > 0 && foundChosen === found.length}
          indeterminate={foundChosen > 0 && foundChosen < found.length}
          onChange={() => choose(found, foundChosen < found.length)}
        />
        <TextInput
          type="search"
          {...named('Search operations')}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </Group>
      <Paged rows={found} noun="operation">
        {(rows) => (
          <DataTable
            label="Operations"
            rows={rows}
            columns={[choice, ...COLUMNS]}
            rowKey={({ operation }) => operation}
          />
        )}
      </Paged>
    </>
  );
}
