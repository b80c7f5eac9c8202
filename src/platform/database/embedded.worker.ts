import { PGlite } from '@electric-sql/pglite';
import { existsSync, fsyncSync, renameSync, rmSync } from 'node:fs';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';

interface FileSystem {
  lookupPath(path: string): { node: { stream_ops: { fsync?(stream: { nfd?: number }): number } } };
}

const port = parentPort as MessagePort;
const { directory } = workerData as { directory: string };

// Made beside its place and moved in, so a first start that is killed leaves nothing half made.
if (!existsSync(directory)) {
  const draft = `${directory}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, directory);
}

// PGlite never syncs: it passes -F, and its file system has no fsync. A test guards this use of its internals.
const database = await PGlite.create(directory, {
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
    ...['-c', 'wal_sync_method=fsync', '-c', 'max_wal_size=256MB', '-c', 'shared_buffers=32MB'],
  ],
});
const { node } = (database.Module.FS as FileSystem).lookupPath('/pglite/data/PG_VERSION');
node.stream_ops.fsync = ({ nfd }) => {
  if (nfd !== undefined) fsyncSync(nfd);
  return 0;
};

port.on('message', (message: Uint8Array | 'close') => {
  if (message === 'close') return void database.close().then(() => port.close());
  const reply = database.execProtocolRawSync(message).slice();
  port.postMessage(reply, [reply.buffer]);
});
port.postMessage('ready');
