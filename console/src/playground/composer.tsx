import { Button, Group, Loader, SegmentedControl, Stack, Text, Textarea } from '@mantine/core';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useWrite } from '../api/hooks';
import { onSubmit } from '../forms/submit';
import { Failure, Warnings } from '../ui/notices';

const SPEAKERS = [
  { value: 'USER_MESSAGE', label: 'As the user' },
  { value: 'AGENT_MESSAGE', label: 'As the agent' },
] as const;
const STOPPED = 'The model was still calling tools when it reached its limit of calls for one turn.';

export function Composer({ sessionId, hasModel }: { sessionId: string; hasModel: boolean }): ReactNode {
  const [text, setText] = useState('');
  const [type, setType] = useState<(typeof SPEAKERS)[number]['value']>('USER_MESSAGE');
  const turn = useWrite(async (client, message: string) => {
    if (hasModel) return client.sessions.chat(sessionId, { message });
    await client.sessions.event(sessionId, { type, text: message });
  });
  const send = (): void => {
    if (!text.trim() || turn.isPending) return;
    // After a failure the text comes back, ready for another try.
    turn.mutate(text, { onError: () => setText((since) => since || text) });
    setText('');
  };
  const sendOnEnter = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) onSubmit(send)(event);
  };
  return (
    <form className="composer" onSubmit={onSubmit(send)}>
      <Stack gap="xs">
        <Failure error={turn.error} />
        {turn.data?.finishReason === 'MAX_ITERATIONS' && <Warnings warnings={[STOPPED]} />}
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
          <Button type="submit" size="xs" ml="auto" loading={turn.isPending}>
            Send
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
