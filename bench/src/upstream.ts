// The other side of every benchmark: answers at once, or after a second under /slow.
import { createServer } from 'node:http';

const BODY = JSON.stringify({ id: '42', name: 'Ada Lovelace', email: 'ada@example.com', tags: ['customer'] });
const HEADERS = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(BODY) };

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const answer = (): unknown => response.writeHead(200, HEADERS).end(BODY);
  request.resume();
  if (request.url?.startsWith('/slow')) setTimeout(answer, 1000);
  else answer();
}).listen({ port: Number(process.env.PORT), host: '127.0.0.1', backlog: 4096 });
