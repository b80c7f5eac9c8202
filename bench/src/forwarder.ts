// The least that Node can do for the same call: no key, no check and no log.
import { createServer, type IncomingMessage } from 'node:http';
import { Pool } from 'undici';

const upstream = new Pool(process.env.UPSTREAM ?? '');

async function forward(chunks: Buffer[]): Promise<string> {
  const call = JSON.parse(Buffer.concat(chunks).toString()) as { arguments: { id: string } };
  const reply = await upstream.request({
    method: 'GET',
    path: `/contacts/${encodeURIComponent(call.arguments.id)}`,
  });
  return JSON.stringify({ output: await reply.body.json() });
}

createServer((request: IncomingMessage, response) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk: Buffer) => chunks.push(chunk));
  request.on(
    'end',
    () =>
      void forward(chunks).then((body) => response.setHeader('content-type', 'application/json').end(body)),
  );
}).listen(Number(process.env.PORT), '127.0.0.1');
