import type { LookupAddress } from 'node:dns';
import { connect, type Socket } from 'node:net';

const HEAD_START_MS = 250;
const TIMEOUT_MS = 10_000;

/**
 * Connects to whichever address answers first, giving each a head start on the next, as RFC 8305 describes.
 * Node's own version drops an attempt when it starts the next, so a distant host's good address loses to its bad one.
 */
export function connectToAny(addresses: LookupAddress[], port: number, host: string): Promise<Socket> {
  const untried = alternateFamilies(addresses);
  const attempts = new Set<Socket>();
  return new Promise((resolve, reject) => {
    let headStart: NodeJS.Timeout | undefined;
    let firstError: Error | undefined;
    const deadline = setTimeout(
      () => fail(new Error(`No connection to ${host}:${port} in time`)),
      TIMEOUT_MS,
    );
    const end = (winner?: Socket): void => {
      clearTimeout(headStart);
      clearTimeout(deadline);
      for (const socket of attempts) if (socket !== winner) socket.destroy();
    };
    const fail = (error: Error): void => (end(), reject(error));

    const tryNext = (): void => {
      clearTimeout(headStart);
      const next = untried.shift();
      if (!next) return attempts.size === 0 ? fail(firstError as Error) : undefined;
      const socket = connect({ host: next.address, port, noDelay: true, keepAlive: true });
      const onError = (error: Error): void => {
        firstError ??= error;
        attempts.delete(socket);
        tryNext();
      };
      attempts.add(socket.once('error', onError));
      socket.once('connect', () => (end(socket), resolve(socket.off('error', onError))));
      headStart = setTimeout(tryNext, HEAD_START_MS);
    };
    tryNext();
  });
}

// Where one family is unreachable, the other then gets its turn second.
function alternateFamilies(addresses: LookupAddress[]): LookupAddress[] {
  const preferred = addresses.filter(({ family }) => family === addresses[0]?.family);
  const others = addresses.filter(({ family }) => family !== addresses[0]?.family);
  return addresses.flatMap((_, index) => [preferred[index] ?? [], others[index] ?? []].flat());
}
