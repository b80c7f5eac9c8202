import { Button, Group, Loader, SegmentedControl, Stack, Text, Textarea } from '@mantine/core';
import { type Schemas, ToolyardError } from '@toolyard/sdk';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useWrite } from '../api/hooks';
import { onSubmit } from '../forms/submit';
import { Failure } from '../ui/notices';
import { isUnfinished } from './turn-ending';

const SPEAKERS = [
  { value: 'USER_MESSAGE', label: 'As the user' },
  { value: 'AGENT_MESSAGE', label: 'As the agent' },
] as const;

/** A failure of the model is recorded in the transcript, and shown there. */
function isModelFailure(error: Error | null): boolean {
  return error instanceof ToolyardError && error.code === 'upstream_error';
}

export function Composer({
  session,
  hasModel,
}: {
  session: Schemas['Session'];
  hasModel: boolean;
}): ReactNode {
  const last = session.messages.at(-1);
  const [text, setText] = useState('');
  const [type, setType] = useState<(typeof SPEAKERS)[number]['value']>('USER_MESSAGE');
  const turn = useWrite(async (client, message: string | undefined) => {
    if (hasModel) return client.sessions.chat(session.id, { message });
    await client.sessions.event(session.id, { type, text: message });
  });
  const send = (): void => {
    if (!text.trim() || turn.isPending) return;
    // After a failure the text comes back, unless the transcript already has it.
    turn.mutate(text, { onError: (error) => isModelFailure(error) || setText((since) => since || text) });
    setText('');
  };
  const sendOnEnter = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) onSubmit(send)(event);
  };
  return (
    <form className="composer" onSubmit={onSubmit(send)}>
      <Stack gap="xs">
        {!isModelFailure(turn.error) && <Failure error={turn.error} />}
        {turn.isPending && hasModel && (
          <Group gap="xs" role="status">
            <Loader size="xs" type="dots" />
            <Text c="dimmed">The agent is working</Text>
          </Group>
        )}
        <Textarea
          aria-label="Message"
          placeholder="Write a message. Enter sends it."
          autosize
          maxRows={6}
          autoFocus={hasModel}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={sendOnEnter}
        />
        <Group gap="xs">
          {!hasModel && (
            <SegmentedControl
              size="xs"
              aria-label="Speaker"
              data={[...SPEAKERS]}
              value={type}
              onChange={setType}
            />
          )}
          {hasModel && last && isUnfinished(last) && !turn.isPending && (
            <Button variant="default" size="xs" onClick={() => turn.mutate(undefined)}>
              Try again
            </Button>
          )}
          <Button type="submit" size="xs" ml="auto" loading={turn.isPending}>
            Send
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
