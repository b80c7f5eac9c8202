import { Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useModules } from '../api/catalogue';
import { Status } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { findFunction, type FunctionTool, type ModuleDraft } from './module-draft';

const listed = (items: string[] = []): string => items.filter((item) => item.trim()).join(', ') || 'None';

export function ReviewStep({
  module,
  functions,
}: {
  module: ModuleDraft;
  functions: Schemas['Function'][];
}): ReactNode {
  const dependencies = useModules().data?.filter(({ id }) => module.dependencyIds.includes(id));
  const columns: Column<FunctionTool>[] = [
    {
      title: 'Tool',
      cell: (tool) => (
        <>
          <Text fw={500} className="user-text">
            {tool.name}
          </Text>
          <Text size="xs" c="dimmed" lineClamp={2}>
            {tool.description || findFunction(functions, tool)?.description}
          </Text>
        </>
      ),
    },
    {
      title: 'Arguments',
      cell: (tool) =>
        listed(findFunction(functions, tool)?.parameters.flatMap(({ name, system }) => (system ? [] : name))),
    },
    { title: 'Status', cell: ({ id, status }) => <Status status={status} label={id ? undefined : 'New'} /> },
  ];
  return (
    <Section title="Review" hint="The module and its tools are saved together, or not at all.">
      <Facts
        facts={{
          'Module name': module.name || 'Not set',
          Files: listed(module.files.map(({ name }) => name)),
          Isolated: module.isolated ? 'Yes' : 'No',
          Requirements: listed(module.requirements),
          Dependencies: listed(dependencies?.map(({ name }) => name)),
        }}
      />
      {module.tools.length === 0 ? (
        <Text c="dimmed">
          No function is a tool. Go back to choose some, or save it as code for other modules to import.
        </Text>
      ) : (
        <DataTable
          label="Tools"
          rows={module.tools}
          columns={columns}
          rowKey={(tool) => tool.id ?? `${tool.file}:${tool.function}`}
        />
      )}
    </Section>
  );
}
