import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIPv6, type LookupFunction, type Socket } from 'node:net';
import type { AllowList } from './allow-list.js';

const CONNECT_TIMEOUT_MS = 10_000;

export class EgressBlockedError extends Error {
  readonly code = 'egress_blocked';

  constructor(host: string, port: number) {
    const entry = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    super(
      `${host} is not a public address. To allow it, add ${entry} to TOOLYARD_EGRESS_ALLOW or to the account's egressAllow`,
    );
  }
}

/** The only way out. It resolves once and dials only the answers that it checked, so DNS cannot change its mind. */
export async function dial(allowList: AllowList, host: string, port: number): Promise<Socket> {
  const answers = await lookup(host, { all: true });
  const permitted = answers.filter(({ address }) => allowList.permits(host, address, port));
  if (permitted.length === 0) throw new EgressBlockedError(host, port);

  const checked: LookupFunction = (_host, _options, done) => setImmediate(done, null, permitted);
  const socket = connect({
    host,
    port,
    lookup: checked,
    autoSelectFamily: true,
    noDelay: true,
    keepAlive: true,
  });
  const timer = setTimeout(
    () => socket.destroy(new Error(`No connection to ${host}:${port} in time`)),
    CONNECT_TIMEOUT_MS,
  );
  await once(socket, 'connect').finally(() => clearTimeout(timer));
  return socket;
}
