import { IconPlus, IconStack2 } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useSkills } from '../api/catalogue';
import { Action } from '../ui/action';
import { Tags } from '../ui/badges';
import { type Column, DataTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { NameCell, Names } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Time } from '../ui/time';

const COLUMNS: Column<Schemas['Skill']>[] = [
  {
    title: 'Skill',
    cell: ({ id, name, description }) => <NameCell to={`/skills/${id}`} name={name} hint={description} />,
  },
  { title: 'Tools', align: 'right', cell: ({ tools }) => tools.length },
  { title: 'Tags', isMinor: true, cell: ({ tags }) => <Tags tags={tags} /> },
  { title: 'Agents', cell: ({ agents }) => <Names base="/agents" items={agents} /> },
  { title: 'Last changed', isMinor: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
];

export function SkillsPage(): ReactNode {
  return (
    <Page
      title="Skills"
      hint="Tools bundled with instructions, for agents to share."
      actions={
        <Action to="/skills/new" leftSection={<IconPlus size={16} />}>
          New skill
        </Action>
      }
    >
      <Loaded query={useSkills()}>
        {(skills) =>
          skills.length === 0 ? (
            <Empty
              icon={IconStack2}
              title="No skills yet"
              hint="A skill holds the tools for one job, such as handling a return, and says how to use them."
            />
          ) : (
            <DataTable label="Skills" rows={skills} columns={COLUMNS} rowKey={({ id }) => id} />
          )
        }
      </Loaded>
    </Page>
  );
}
