import { request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { messageOf } from '../../common/errors.js';
import { parseTarget } from '../../templates/target.js';

export interface EgressProxy {
  host: string;
  port: number;
  /** The value of `Proxy-Authorization`. */
  authorization?: string;
}

const TIMEOUT_MS = 10_000;

/** The error does not quote the URL, which may hold a password. */
export function parseProxy(text: string): EgressProxy {
  const target = parseTarget(text);
  if (!target?.origin.startsWith('http://') || target.path !== '/')
    throw new Error('must be a URL such as http://proxy.example.com:3128, with no path');
  const { hostname, port } = new URL(target.origin);
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || 80),
    authorization: target.authorization,
  };
}

/** Opens a tunnel to the first of these hosts that the proxy can reach. */
export async function tunnelToAny(proxy: EgressProxy, hosts: string[], port: number): Promise<Socket> {
  let firstError: unknown;
  for (const host of hosts) {
    try {
      return await tunnel(proxy, `${isIPv6(host) ? `[${host}]` : host}:${port}`);
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}

function tunnel({ host, port, authorization }: EgressProxy, authority: string): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const headers = { host: authority, ...(authorization && { 'proxy-authorization': authorization }) };
    const asking = request({ host, port, method: 'CONNECT', path: authority, headers, agent: false });
    const deadline = setTimeout(() => asking.destroy(new Error('no answer in time')), TIMEOUT_MS);
    const fail = (reason: string): void => {
      clearTimeout(deadline);
      reject(new Error(`The outbound proxy gave no connection to ${authority}: ${reason}`));
    };
    // Only the code is told where there is one, since Node's message names the proxy's address.
    asking.on('error', (error: NodeJS.ErrnoException) => fail(error.code ?? messageOf(error)));
    asking.once('connect', ({ statusCode = 0 }, socket, head) => {
      if (statusCode < 200 || statusCode > 299) return (socket.destroy(), fail(`HTTP ${statusCode}`));
      clearTimeout(deadline);
      // A server that speaks first may have been read together with the proxy's answer.
      if (head.length > 0) socket.unshift(head);
      resolve(socket.setNoDelay(true).setKeepAlive(true));
    });
    asking.end();
  });
}
