import { ActionIcon, Group, Stack } from '@mantine/core';
import { IconBrandPython, IconChevronDown, IconChevronRight, IconPlus } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useModule, useModules } from '../api/catalogue';
import { Action } from '../ui/action';
import { Status } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { sentence } from '../ui/format';
import { NameCell, Names } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Remove } from '../ui/remove';
import { Time } from '../ui/time';
import { useAddressParams } from '../ui/use-params';
import { BuildLog } from './build-log';

type Summary = Schemas['ModuleSummary'];

const COLUMNS: Column<Summary>[] = [
  { title: 'Files', align: 'right', cell: ({ fileCount }) => fileCount },
  { title: 'Tools', align: 'right', cell: ({ toolCount }) => toolCount },
  { title: 'Build', cell: ({ build }) => <Status status={build.status} /> },
  { title: 'Last changed', isMinor: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  {
    title: 'Actions',
    hideTitle: true,
    align: 'right',
    cell: ({ id, name }) => (
      <Remove
        name={name}
        consequence="Its files and tools go with it. First detach its tools from agents and skills, and the module from others that import it."
        remove={(client) => client.modules.delete(id)}
      />
    ),
  },
];

const FILE_COLUMNS: Column<Schemas['ModuleFile']>[] = [
  { title: 'File', cell: ({ name }) => <code className="user-text">{name}</code> },
  { title: 'Type', cell: ({ type }) => sentence(type) },
  { title: 'Used by', cell: ({ usedByTools }) => <Names base="/tools" items={usedByTools} /> },
  { title: 'Created', isMinor: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  { title: 'Last changed', cell: ({ updatedAt }) => <Time value={updatedAt} /> },
];

export function ModulesPage(): ReactNode {
  const [params, setParams] = useAddressParams();
  const isOpen = ({ id }: Summary): boolean => params.open === String(id);
  const first: Column<Summary> = {
    title: 'Module',
    cell: (module) => (
      <Group gap={6} wrap="nowrap">
        <ActionIcon
          variant="subtle"
          color="gray"
          size="sm"
          aria-label={`Files of ${module.name}`}
          aria-expanded={isOpen(module)}
          onClick={() => setParams({ open: isOpen(module) ? '' : String(module.id) })}
        >
          {isOpen(module) ? <IconChevronDown size={16} /> : <IconChevronRight size={16} />}
        </ActionIcon>
        <NameCell
          to={`/modules/${module.id}`}
          name={module.name}
          hint={module.isolated ? 'Isolated' : undefined}
        />
      </Group>
    ),
  };
  return (
    <Page
      title="Modules"
      hint="The Python code behind your tools. Choose one to reopen it in the builder."
      actions={
        <Action to="/modules/new" leftSection={<IconPlus size={16} />}>
          New module
        </Action>
      }
    >
      <Loaded query={useModules()}>
        {(modules) =>
          modules.length === 0 ? (
            <Empty
              icon={IconBrandPython}
              title="No modules yet"
              hint="Paste plain Python functions. Their hints and docstrings become what the model sees."
            />
          ) : (
            <DataTable
              label="Modules"
              rows={modules}
              columns={[first, ...COLUMNS]}
              rowKey={({ id }) => id}
              below={(module) => isOpen(module) && <Files moduleId={module.id} />}
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function Files({ moduleId }: { moduleId: number }): ReactNode {
  return (
    <Loaded query={useModule(moduleId)}>
      {({ files, build }) => (
        <Stack gap="xs">
          <DataTable label="Files" rows={files} columns={FILE_COLUMNS} rowKey={({ name }) => name} />
          <BuildLog build={build} />
        </Stack>
      )}
    </Loaded>
  );
}
