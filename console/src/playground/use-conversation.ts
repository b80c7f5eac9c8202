import { useIsMutating } from '@tanstack/react-query';
import type { Schemas } from '@toolyard/sdk';
import { type Read, useRead } from '../api/hooks';
import { isOpen } from '../logs/run-status';

export type Entry = { at: string } & ({ message: Schemas['Message'] } | { run: Schemas['LogEntry'] });

export interface Conversation {
  session: Schemas['Session'];
  entries: Entry[];
  hasOlderRuns: boolean;
}

const MAX_RUNS = 200;

/** On a tie in time: what the user said, then what ran, then the answer. */
const rankOf = (entry: Entry): number => ('run' in entry ? 1 : entry.message.role === 'user' ? 0 : 2);

/** The transcript is the server's record, so it survives a reload. It is polled during a turn, to show calls as they start. */
export function useConversation(sessionId: string): Read<Conversation> {
  const isBusy = useIsMutating() > 0;
  return useRead(
    ['conversation', sessionId],
    async (client) => {
      const session = await client.sessions.get(sessionId);
      const { results, nextCursor } = await client.logs.list({ sessionId, limit: MAX_RUNS });
      const entries: Entry[] = [
        ...session.messages.map((message) => ({ at: message.createdAt, message })),
        ...results.toReversed().map((run) => ({ at: run.startedAt, run })),
      ];
      entries.sort((a, b) => Date.parse(a.at) - Date.parse(b.at) || rankOf(a) - rankOf(b));
      return { session, entries, hasOlderRuns: nextCursor !== null };
    },
    {
      refetchInterval: ({ state }) =>
        isBusy || state.data?.entries.some((entry) => 'run' in entry && isOpen(entry.run)) ? 700 : false,
    },
  );
}
