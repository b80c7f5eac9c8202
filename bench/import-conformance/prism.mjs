import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const PRISM = createRequire(import.meta.url).resolve('@stoplight/prism-cli/dist/index.js');
const START_TIMEOUT_MS = 120_000;
const REPLY_TIMEOUT_MS = 5000;

/** Prism as a validating proxy on loopback. A request is accepted if it reaches the server behind. */
export async function startPrism(file) {
  let arrivals = 0;
  const upstream = createServer((request, response) => {
    arrivals++;
    request.resume().on('end', () => response.writeHead(204).end());
  }).listen(0, '127.0.0.1');
  await once(upstream, 'listening');

  const target = `http://127.0.0.1:${upstream.address().port}`;
  const flags = ['--errors', '--host', '127.0.0.1', '--port', '0', '--multiprocess=false'];
  const prism = spawn(process.execPath, [PRISM, 'proxy', file, target, ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: {},
  });
  const stop = () => {
    prism.kill('SIGKILL');
    upstream.close();
    upstream.closeAllConnections();
  };
  const giveUp = setTimeout(stop, START_TIMEOUT_MS);
  const origin = await new Promise((resolve, reject) => {
    createInterface(prism.stdout).on('line', (line) => {
      const match = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line);
      if (match) resolve(match[1]);
    });
    prism.on('exit', () => {
      stop();
      reject(new Error(`Prism could not read ${file}`));
    });
  }).finally(() => clearTimeout(giveUp));

  /** Gives nothing if the request is accepted, and else why not. One at a time. */
  async function rejection({ method, url, headers, body }) {
    if (new URL(url).origin !== origin) throw new Error(`${url} is not the validator's`);
    const before = arrivals;
    const pairs = headers.map(({ key, value }) => [key, Buffer.from(value).toString('latin1')]);
    const signal = AbortSignal.timeout(REPLY_TIMEOUT_MS);
    try {
      const response = await fetch(url, { method, headers: pairs, body, redirect: 'manual', signal });
      const text = await response.text();
      return arrivals > before ? undefined : causeOf(response, text);
    } catch (error) {
      return `no answer from Prism: ${error.message}`;
    }
  }
  return { origin, rejection, stop };
}

function causeOf(response, text) {
  const problem = text.startsWith('{') ? JSON.parse(text) : {};
  const violations = response.headers.get('sl-violations');
  const [first] = problem.validation ?? (violations?.startsWith('[') ? JSON.parse(violations) : []);
  return (first?.message ?? problem.title ?? `HTTP ${response.status} ${violations}`).slice(0, 160);
}
