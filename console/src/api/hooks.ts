import { notifications } from '@mantine/notifications';
import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { type Schemas, type Toolyard, ToolyardError } from '@toolyard/sdk';
import { useAuth } from '../auth/auth';

export type Read<T> = UseQueryResult<T>;
export type Write<Result, Input = void> = UseMutationResult<Result, Error, Input>;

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
  return useMutation({
    mutationFn: (input: Input) => write(client, input),
    onSuccess: (result) => {
      if (notice) notifications.show({ message: notice, role: 'status', withBorder: true });
      return onSuccess?.(result);
    },
    onError,
    onSettled: () => cache.invalidateQueries(),
  });
}

export function detailsOf(error: Error | null): Schemas['ErrorDetails'] {
  return (error instanceof ToolyardError && error.details) || {};
}
