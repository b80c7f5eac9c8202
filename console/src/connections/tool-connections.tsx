import { Text } from '@mantine/core';
import type { Schemas, Toolyard } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks';
import type { Column } from '../ui/data-table';
import { NameCell } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { Warnings } from '../ui/notices';
import { Section } from '../ui/page';
import { Connect, type ConnectionRow, ConnectionsTable } from './connections-table';

const AGENT: Column<ConnectionRow> = {
  title: 'Agent',
  cell: ({ agentId, agentName, skillId, name }) => (
    <NameCell
      to={`/agents/${agentId}`}
      name={agentName}
      hint={skillId ? `Through the skill ${name}` : undefined}
    />
  ),
};

/** The tool's own connections, and those of the skills that hold it. */
async function readRows(client: Toolyard, toolId: number): Promise<ConnectionRow[]> {
  const [direct, { connections }] = await Promise.all([
    client.connections.list({ toolId }).all(),
    client.tools.usage(toolId),
  ]);
  const skillIds = new Set(connections.flatMap(({ skillId }) => skillId ?? []));
  const throughSkill = async (skillId: number): Promise<ConnectionRow[]> => {
    const [skill, rows] = await Promise.all([
      client.skills.get(skillId),
      client.connections.list({ skillId }).all(),
    ]);
    const { triggers = [], parameters = {} } = skill.tools.find((entry) => entry.toolId === toolId) ?? {};
    return rows.map((row) => ({
      ...row,
      triggers,
      parameters,
      usage: connections.find(({ id }) => id === row.id) ?? row.usage,
    }));
  };
  return [direct, ...(await Promise.all([...skillIds].map(throughSkill)))].flat();
}

export function ToolConnections({
  tool,
  title = 'Connected agents',
}: {
  tool: Schemas['Tool'];
  title?: string;
}): ReactNode {
  const query = useRead(['connections', tool.id], (client) => readRows(client, tool.id));
  return (
    <Section title={title} actions={<Connect given={{ toolId: tool.id }} label="Connect an agent" />}>
      <Loaded query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <Text c="dimmed">No agent has this tool yet.</Text>
          ) : (
            <>
              <ConnectionsTable rows={rows} first={AGENT} />
              <Warnings
                warnings={rows.flatMap(({ agentName, warnings }) =>
                  warnings.map((warning) => `${agentName}: ${warning}`),
                )}
              />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
