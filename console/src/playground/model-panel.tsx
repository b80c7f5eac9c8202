import { Badge, Button, Group, Select, Stack, Text } from '@mantine/core';
import type { Formats } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../api/hooks';
import { ArgumentsForm } from '../calls/arguments-form';
import { fromSchema, toJsonText, type Typed } from '../calls/call-values';
import { onSubmit } from '../forms/submit';
import { CodeBlock } from '../ui/code-block';
import { Loaded } from '../ui/loaded';
import { Failure } from '../ui/notices';
import { Section } from '../ui/page';

// MCP's shapes, because they have no limit on the number of tools.
type Offered = Formats['mcp']['tool'];

export function ModelPanel({ sessionId, isPlayed }: { sessionId: string; isPlayed: boolean }): ReactNode {
  const offer = useRead(['offer', sessionId], (client) => client.session(sessionId, 'mcp').tools());
  return (
    <Section title={isPlayed ? 'Play the model' : 'What the model sees'}>
      <Loaded query={offer}>
        {({ instructions, tools }) => (
          <>
            <details>
              <summary>Prompt</summary>
              <CodeBlock label="Instructions" value={instructions || 'This agent has no instructions.'} />
            </details>
            {tools.length === 0 && <Text c="dimmed">No tools are on offer in this state.</Text>}
            {tools.length > 0 &&
              (isPlayed ? (
                <ToolCaller sessionId={sessionId} tools={tools} />
              ) : (
                <Group gap={4}>
                  {tools.map(({ name }) => (
                    <Badge key={name}>{name}</Badge>
                  ))}
                </Group>
              ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function ToolCaller({ sessionId, tools }: { sessionId: string; tools: Offered[] }): ReactNode {
  const [chosen, choose] = useState<string | null>(null);
  const tool = tools.find(({ name }) => name === chosen) ?? tools[0]!;
  return (
    <>
      <Select
        label={`Tool (${tools.length} on offer)`}
        className="mono"
        searchable={tools.length > 8}
        allowDeselect={false}
        data={tools.map(({ name }) => name)}
        value={tool.name}
        onChange={choose}
        description={tool.description}
      />
      <CallForm key={tool.name} sessionId={sessionId} tool={tool} />
    </>
  );
}

function CallForm({
  sessionId,
  tool: { name, inputSchema },
}: {
  sessionId: string;
  tool: Offered;
}): ReactNode {
  const [typed, setTyped] = useState<Typed>({ fields: {} });
  const inputs = Object.entries(inputSchema.properties).map(([key, schema]) =>
    fromSchema(key, { ...schema }, inputSchema.required?.includes(key)),
  );
  const call = useWrite((client) =>
    client
      .session(sessionId)
      .run([{ type: 'function', function: { name, arguments: toJsonText(inputs, typed) } }]),
  );
  const answer = call.data?.messages[0]?.content;
  return (
    <form onSubmit={onSubmit(() => !call.isPending && call.mutate())}>
      <Stack gap="sm">
        <ArgumentsForm inputs={inputs} typed={typed} onChange={setTyped} />
        <Button type="submit" loading={call.isPending}>
          Call tool
        </Button>
        <Failure error={call.error} />
        {answer && (
          <details>
            <summary>What the model reads</summary>
            <CodeBlock label="Tool message" value={answer} />
          </details>
        )}
      </Stack>
    </form>
  );
}
