import { Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { ToolConnections } from '../connections/tool-connections';
import { TextLink } from '../ui/links';

export function ConnectStep({ module: { tools } }: { module: Schemas['Module'] }): ReactNode {
  if (tools.length === 0) return <Text c="dimmed">The module has no tools to connect.</Text>;
  return (
    <>
      <Text>
        Connect a tool straight to an agent, or <TextLink to="/skills/new">bundle it into a skill</TextLink>.
      </Text>
      {tools.map((tool) => (
        <ToolConnections key={tool.id} tool={tool} title={tool.name} />
      ))}
    </>
  );
}
