import { notifications } from '@mantine/notifications';
import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { type Schemas, stringifyJson, type Toolyard, ToolyardError } from '@toolyard/sdk';
import { useRef } from 'react';
import { useAuth } from '../auth/auth';

export type Read<T> = UseQueryResult<T>;

export interface Write<Result, Input = void> {
  /** Returns false, and does nothing, if this write is under way or was asked for in the same way a moment ago. */
  run: (input: Input, then?: { onSuccess?: () => void; onError?: (error: Error) => void }) => boolean;
  isPending: boolean;
  data: Result | undefined;
  error: Error | null;
}

// The usual limit of a double click. A fast server answers the first click within it.
const SAME_INTENT_MS = 500;

export function useRead<T>(
  queryKey: unknown[],
  read: (client: Toolyard, signal: AbortSignal) => Promise<T>,
  options?: Omit<UseQueryOptions<T>, 'queryKey' | 'queryFn'>,
): Read<T> {
  const { client } = useAuth();
  return useQuery({ queryKey, queryFn: ({ signal }) => read(client, signal), ...options });
}

interface WriteOptions<Result> {
  /** Shown briefly once it has worked. */
  notice?: string;
  onSuccess?: (result: Result) => void | Promise<void>;
  onError?: (error: Error) => void;
}

/** A write can change counts and names anywhere, so everything on screen is read again before it ends. */
export function useWrite<Result, Input = void>(
  write: (client: Toolyard, input: Input) => Promise<Result>,
  { notice, onSuccess, onError }: WriteOptions<Result> = {},
): Write<Result, Input> {
  const { client } = useAuth();
  const cache = useQueryClient();
  const last = useRef({ isUnderWay: false, startedAt: -Infinity, intent: '' });
  const { mutate, isPending, data, error } = useMutation({
    mutationFn: (input: Input) => write(client, input),
    onSuccess: (result) => {
      if (notice) notifications.show({ message: notice, role: 'status', withBorder: true });
      return onSuccess?.(result);
    },
    onError,
    onSettled: () => cache.invalidateQueries().finally(() => (last.current.isUnderWay = false)),
  });
  const run: Write<Result, Input>['run'] = (input, then) => {
    const { isUnderWay, startedAt, intent } = last.current;
    const next = { isUnderWay: true, startedAt: performance.now(), intent: stringifyJson(input) };
    if (isUnderWay || (next.intent === intent && next.startedAt - startedAt < SAME_INTENT_MS)) return false;
    last.current = next;
    mutate(input, then);
    return true;
  };
  return { run, isPending, data, error };
}

export function detailsOf(error: unknown): Schemas['ErrorDetails'] {
  return (error instanceof ToolyardError && error.details) || {};
}
