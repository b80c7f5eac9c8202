import { Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useModules } from '../api/catalogue';
import { useRead } from '../api/hooks';
import { Status } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { Facts } from '../ui/facts';
import { Loading } from '../ui/loaded';
import { Failure, Warnings } from '../ui/notices';
import { Section } from '../ui/page';
import type { ModuleForm } from './use-module-draft';

type Module = Schemas['Module'];

const listed = (items: string[] = []): string => items.join(', ') || 'None';

const COLUMNS: Column<Schemas['Tool']>[] = [
  {
    title: 'Tool',
    cell: ({ name, callName, description }) => (
      <>
        <Text fw={500} className="user-text">
          {name} {callName !== name && <code>({callName})</code>}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {description}
        </Text>
      </>
    ),
  },
  {
    title: 'Arguments',
    cell: (tool) => <span className="user-text">{listed(tool.arguments.map(({ name }) => name))}</span>,
  },
  {
    title: 'Variables',
    cell: ({ environment }) => (
      <span className="user-text">{listed(environment.map(({ name }) => name))}</span>
    ),
  },
  { title: 'Status', cell: ({ status }) => <Status status={status} /> },
];

/** Shows the server's own preview of the save, so that the two cannot differ. */
export function ReviewStep({ draft }: { draft: ModuleForm }): ReactNode {
  const unchanged = draft.isDirty ? undefined : draft.stored;
  const body = { ...draft.changes, moduleId: draft.stored?.id };
  const { data, error } = useRead(
    ['module-preview', body],
    (client, signal) => client.modules.preview(body, { signal }),
    {
      enabled: !unchanged && !draft.isSaving,
    },
  );
  const module = unchanged ?? data;
  const isShownBelow = draft.problems.error !== null;
  return (
    <Section title="Review" hint="The module and its tools are saved together, or not at all.">
      {error && !unchanged ? (
        <>
          <Text>It cannot be saved as it is.</Text>
          {!isShownBelow && <Failure error={error} />}
        </>
      ) : module ? (
        <Review module={module} />
      ) : (
        <Loading />
      )}
    </Section>
  );
}

function Review({ module }: { module: Module }): ReactNode {
  const dependencies = useModules().data?.filter(({ id }) => module.dependencyIds.includes(id));
  return (
    <>
      <Facts
        facts={{
          'Module name': module.name,
          Files: listed(module.files.map(({ name }) => name)),
          Isolated: module.isolated ? 'Yes' : 'No',
          Requirements: listed(module.allRequirements),
          Dependencies: listed(dependencies?.map(({ name }) => name)),
        }}
      />
      <Warnings warnings={module.warnings} />
      {module.tools.length === 0 ? (
        <Text c="dimmed">
          No function is a tool. Go back to choose some, or save it as code for other modules to import.
        </Text>
      ) : (
        <DataTable label="Tools" rows={module.tools} columns={COLUMNS} rowKey={({ id }) => id} />
      )}
    </>
  );
}
