import type { Socket } from 'node:net';

interface Parser {
  onHeadersComplete(status: number, ...rest: unknown[]): number;
}

const CONTINUE = 100;
const PROCESSING = 102;

/**
 * HTTP lets a server send `100 Continue` unasked, and some do for every POST. undici drops the connection then,
 * with no option to do otherwise, so its parser is told of a 102, which it passes over. A test guards this use of its internals.
 */
export function tolerateContinue<S extends Socket>(socket: S): S {
  return socket.prependOnceListener('readable', () => {
    const key = Object.getOwnPropertySymbols(socket).find(({ description }) => description === 'parser');
    const parser = key && (Reflect.get(socket, key) as Parser | null);
    if (!parser) return;
    const onHeadersComplete = parser.onHeadersComplete.bind(parser);
    parser.onHeadersComplete = (status, ...rest) =>
      onHeadersComplete(status === CONTINUE ? PROCESSING : status, ...rest);
  });
}
