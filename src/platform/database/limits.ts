import type { Socket } from 'node:net';
import type { Client, ClientBase, Pool } from 'pg';

// Each limit is above the one before it. An abandoned transaction is thus ended while others still wait for
// its locks, and a server that is there reports its own limit before the connection is taken for dead.
const LIMITS = {
  idle_in_transaction_session_timeout: '15s',
  lock_timeout: '20s',
  statement_timeout: '25s',
};
const SILENCE_MS = 30_000;

// The limits above do not apply while the server waits for the rest of a statement. These find a dead peer then.
const SERVER_KEEP_ALIVES = {
  tcp_keepalives_idle: '10',
  tcp_keepalives_interval: '5',
  tcp_keepalives_count: '3',
};

const SET_ON_DIRECT_CONNECTION = `
  SELECT set_config(key, value, false) FROM json_each_text($1) WHERE pg_backend_pid() = $2`;
const SET_IN_TRANSACTION = 'SELECT set_config(key, value, true) FROM json_each_text($1)';

const behindPooler = new WeakSet<ClientBase>();

/**
 * Sets the limits on a new connection, by a statement because poolers refuse start-up parameters that they do
 * not know. A pooler would also leave the limits on a session that it lends to others, so there each
 * transaction sets them instead. A pooler shows itself by announcing a process id that is not the server's.
 */
export async function limitConnection(client: ClientBase): Promise<void> {
  // A lost connection also fails the query in flight or the next one, which is where it is handled.
  client.on('error', () => undefined);
  const socket = socketOf(client);
  socket.setTimeout(SILENCE_MS).on('timeout', () => {
    const message = `The database connection was silent for ${SILENCE_MS / 1000} seconds`;
    socket.destroy(Object.assign(new Error(message), { code: 'ETIMEDOUT' }));
  });
  const { rowCount } = await client.query(SET_ON_DIRECT_CONNECTION, [
    { ...LIMITS, ...SERVER_KEEP_ALIVES },
    (client as ClientBase & { processID: number }).processID,
  ]);
  if (!rowCount) behindPooler.add(client);
}

/** Counts a connection's silence only while somebody has it checked out. */
export function watchForSilence(pool: Pool): void {
  pool.on('acquire', (client) => socketOf(client).setTimeout(SILENCE_MS));
  pool.on('release', (_, client) => socketOf(client).setTimeout(0));
}

export async function limitTransaction(client: ClientBase): Promise<void> {
  if (behindPooler.has(client)) await client.query(SET_IN_TRANSACTION, [LIMITS]);
}

/** Lifts every limit until the open transaction ends. Keep-alives still find a peer that is gone. */
export async function liftLimits(client: ClientBase): Promise<void> {
  await client.query(SET_IN_TRANSACTION, [
    Object.fromEntries(Object.keys(LIMITS).map((name) => [name, '0'])),
  ]);
  socketOf(client).setTimeout(0);
}

function socketOf(client: ClientBase): Socket {
  return (client as Client).connection.stream as Socket;
}
