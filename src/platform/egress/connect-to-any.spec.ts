import { expect, it } from '@jest/globals';
import { once } from 'node:events';
import { connect } from 'node:net';
import { Worker } from 'node:worker_threads';
import { connectToAny } from './connect-to-any.js';

const at = (...addresses: string[]) => addresses.map((address) => ({ address, family: 4 }));

/** A server that accepts nothing until it is woken. With its queue full, the kernel drops attempts as a slow network would. */
async function startSlowServer() {
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(
    `const { parentPort, workerData } = require('node:worker_threads');
     const server = require('node:net').createServer().listen({ port: 0, host: '127.0.0.1', backlog: 1 }, () => {
       parentPort.postMessage(server.address().port);
       Atomics.wait(workerData, 0, 0);
     });`,
    { eval: true, workerData: gate },
  );
  const [port] = await once(worker, 'message');
  const queued = [connect(port, '127.0.0.1'), connect(port, '127.0.0.1')];
  await Promise.all(queued.map((socket) => once(socket, 'connect')));
  const wake = () => Atomics.store(gate, 0, 1) && Atomics.notify(gate, 0);
  return { port, wake, stop: () => (queued.forEach((socket) => socket.destroy()), worker.terminate()) };
}

it('keeps trying a slow address after a later one has failed', async () => {
  const { port, wake, stop } = await startSlowServer();
  const connecting = connectToAny(at('127.0.0.1', '127.0.0.2'), port, 'slow.test');
  setTimeout(wake, 500);
  const socket = await connecting.finally(wake);
  expect(socket.remoteAddress).toBe('127.0.0.1');
  socket.destroy();
  await stop();
});

it('passes over an address that refuses, and fails with the first error where all do', async () => {
  const { port, wake, stop } = await startSlowServer();
  wake();
  const socket = await connectToAny(at('127.0.0.2', '127.0.0.1'), port, 'two.test');
  expect(socket.remoteAddress).toBe('127.0.0.1');
  socket.destroy();
  await expect(connectToAny(at('127.0.0.2', '127.0.0.3'), port, 'none.test')).rejects.toMatchObject({
    code: 'ECONNREFUSED',
    address: '127.0.0.2',
  });
  await stop();
});
