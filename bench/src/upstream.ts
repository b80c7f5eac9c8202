// The other side of every benchmark. It answers at once, but for these paths:
// /slow waits a second, /large is 9 MB of gzipped JSON, /file is a PDF of 10 MiB, /sink counts the bytes that it gets,
// and /fill repeats the query's `unit`.
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';

const CONTACT = { id: '42', name: 'Ada Lovelace', email: 'ada@example.com', tags: ['customer'] };
const BODY = JSON.stringify(CONTACT);
const HEADERS = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(BODY) };
const items = Array.from({ length: 90_000 }, (_, index) => ({
  ...CONTACT,
  id: `${index}`,
  score: index / 4,
}));
const LARGE = gzipSync(JSON.stringify({ items }));
const FILE = Buffer.concat([Buffer.from('%PDF-1.7\n'), randomBytes(10 * 2 ** 20 - 9)]);

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const { url = '' } = request;
  const answer = (): unknown => response.writeHead(200, HEADERS).end(BODY);
  request.resume();
  if (url.startsWith('/slow')) setTimeout(answer, 1000);
  else if (url.startsWith('/file')) response.writeHead(200, { 'content-type': 'application/pdf' }).end(FILE);
  else if (url.startsWith('/sink')) {
    let bytes = 0;
    request.on('data', ({ length }: Buffer) => (bytes += length)).on('end', () => response.end(`${bytes}`));
  } else if (url.startsWith('/large'))
    response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' }).end(LARGE);
  else if (url.startsWith('/fill')) {
    const {
      type = '',
      unit = '',
      size,
    } = Object.fromEntries(new URLSearchParams(url.slice(url.indexOf('?'))));
    const text = unit.repeat(Math.ceil(Number(size) / unit.length));
    response
      .writeHead(200, { 'content-type': type })
      .end(type.endsWith('json') ? JSON.stringify([text]) : text);
  } else answer();
}).listen({ port: Number(process.env.PORT), host: '127.0.0.1', backlog: 4096 });
