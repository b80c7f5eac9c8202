import { Button, Checkbox, Group, List, Stack, Text, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { useWrite } from '../api/hooks';
import { named } from '../forms/rows';
import { leaveBehind } from '../forms/unsaved';
import { Action } from '../ui/action';
import { Status } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { count } from '../ui/format';
import { Failure, Warnings } from '../ui/notices';
import { Section } from '../ui/page';
import { Paged } from '../ui/paged';
import { matchesSearch } from '../ui/search';
import { ImportConflicts } from './import-conflicts';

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
  /** The operations that are not to be imported. */
  leftOut: Set<string>;
  onLeaveOut: (leftOut: Set<string>) => void;
  onBack: () => void;
}

export function ImportPreview({ preview: keeping, request, leftOut, onLeaveOut, onBack }: Props): ReactNode {
  const navigate = useNavigate();
  const [overwrite, setOverwrite] = useState(false);
  // Overwriting changes more than who wins a conflict, so it has a preview of its own.
  const overwriting = useWrite(
    (client) => client.tools.import({ ...request, overwrite: true, dryRun: true }),
    {
      onError: () => setOverwrite(false),
    },
  );
  const preview = (overwrite && overwriting.data) || keeping;
  const chooseOverwrite = (isOn: boolean): void => {
    if (!isOn || overwriting.data || overwriting.isPending || overwriting.run()) setOverwrite(isOn);
  };
  const chosen = preview.tools
    .map(({ operation }) => operation)
    .filter((operation) => !leftOut.has(operation));
  const operations = chosen.length < preview.tools.length ? chosen : undefined;
  const importing = useWrite((client) => client.tools.import({ ...request, operations, overwrite }), {
    notice: `Imported ${count(chosen.length, 'tool')}`,
    onSuccess: () => leaveBehind(() => navigate('/tools')),
  });
  return (
    <>
      <Warnings warnings={preview.warnings} />
      <ImportConflicts
        conflicts={preview.conflicts.filter(({ operation }) => !leftOut.has(operation))}
        overwrite={overwrite}
        isBusy={overwriting.isPending}
        onOverwrite={chooseOverwrite}
      />
      <Section title={preview.source} hint="Nothing has been imported yet. Choose the operations to keep.">
        <Operations tools={preview.tools} leftOut={leftOut} onLeaveOut={onLeaveOut} />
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
        <Failure error={importing.error ?? overwriting.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onBack}>
            Back
          </Button>
          <Action
            loading={importing.isPending || overwriting.isPending}
            blocked={chosen.length === 0 && 'Choose at least one operation.'}
            onClick={() => importing.run()}
          >
            Import {count(chosen.length, 'tool')}
          </Action>
        </Group>
      </Stack>
    </>
  );
}

function Operations({
  tools,
  leftOut,
  onLeaveOut,
}: Pick<Props, 'leftOut' | 'onLeaveOut'> & { tools: Imported[] }): ReactNode {
  const [search, setSearch] = useState('');
  const found = tools.filter(({ name, operation, tags }) =>
    matchesSearch([name, operation, ...tags].join(' '), search),
  );
  const foundChosen = found.filter(({ operation }) => !leftOut.has(operation)).length;
  const choose = (some: Imported[], isOn: boolean): void => {
    const next = new Set(leftOut);
    for (const { operation } of some) next[isOn ? 'delete' : 'add'](operation);
    onLeaveOut(next);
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
        checked={!leftOut.has(tool.operation)}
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
