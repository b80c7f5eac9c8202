import { ActionIcon, Center, Group, Paper, Stack, Text } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useRun } from '../api/catalogue';
import { RunData } from '../calls/outcome';
import { RUN_TRIGGERS } from '../logs/labels';
import { Status } from '../ui/badges';
import { duration } from '../ui/format';
import { TextLink } from '../ui/links';
import { Loaded } from '../ui/loaded';
import { TurnEnding } from './turn-ending';
import type { Conversation } from './use-conversation';

export function Transcript({
  conversation: { entries, hasOlderRuns },
  emptyHint,
}: {
  conversation: Conversation;
  emptyHint: string;
}): ReactNode {
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastRun = entries.findLast((entry) => 'run' in entry);

  // A call's details arrive after the call does, so the end is followed until the person takes over.
  useEffect(() => {
    follows.current = true;
    const frame = content.current!.parentElement!;
    const observer = new ResizeObserver(() => follows.current && frame.scrollTo({ top: frame.scrollHeight }));
    observer.observe(content.current!);
    return () => observer.disconnect();
  }, [entries.length]);
  const letGo = (): void => void (follows.current = false);

  return (
    <div
      className="transcript"
      role="log"
      aria-label="Conversation"
      tabIndex={0}
      onPointerDown={letGo}
      onWheel={letGo}
      onKeyDown={letGo}
    >
      <Stack gap="sm" ref={content} mih="100%">
        {entries.length === 0 && (
          <Center flex={1}>
            <Text c="dimmed" ta="center" maw={360}>
              {emptyHint}
            </Text>
          </Center>
        )}
        {hasOlderRuns && (
          <Text size="xs" c="dimmed" ta="center">
            Older runs are in the log.
          </Text>
        )}
        {entries.map((entry, index) =>
          'run' in entry ? (
            <CallCard key={entry.run.id} run={entry.run} isLast={entry === lastRun} />
          ) : (
            <Bubble key={index} message={entry.message} />
          ),
        )}
      </Stack>
    </div>
  );
}

function Bubble({ message }: { message: Schemas['Message'] }): ReactNode {
  const { role, text } = message;
  return (
    <div className="bubble" data-role={role}>
      <Text size="xs" fw={600} c="dimmed">
        {role === 'user' ? 'User' : 'Agent'}
      </Text>
      <Text className="user-text">{text}</Text>
      <TurnEnding message={message} />
    </div>
  );
}

function CallCard({ run, isLast }: { run: Schemas['LogEntry']; isLast: boolean }): ReactNode {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? isLast;
  return (
    <Paper withBorder px="xs" py={8} role="group" aria-label={`Call of ${run.toolName}`}>
      <Group gap="xs">
        <ActionIcon
          size="sm"
          variant="subtle"
          color="gray"
          aria-label="Input and output"
          aria-expanded={isOpen}
          onClick={() => choose(!isOpen)}
        >
          {isOpen ? <IconChevronDown size={16} /> : <IconChevronRight size={16} />}
        </ActionIcon>
        <Text fw={600} className="user-text">
          {run.toolName}
        </Text>
        <Status status={run.status} />
        <Text size="xs" c="dimmed" mr="auto" visibleFrom="xs">
          {RUN_TRIGGERS[run.trigger]} · {duration(run.durationMs)}
        </Text>
        <TextLink to={`/logs/${run.id}`}>View run</TextLink>
      </Group>
      {isOpen && <CallData runId={run.id} />}
    </Paper>
  );
}

function CallData({ runId }: { runId: string }): ReactNode {
  return (
    <Stack gap="xs" mt="xs" p={4}>
      <Loaded query={useRun(runId)}>{(run) => <RunData run={run} />}</Loaded>
    </Stack>
  );
}
