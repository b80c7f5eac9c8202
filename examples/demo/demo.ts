// Starts the service beside a sample shop, in a folder of its own, and takes a tour.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Toolyard } from '../../sdk/src/index.js';
import { startShop } from './shop.js';
import { showAgent, showLog, showTools } from './tour.js';

const shop = await startShop();
const apiKey = `ty_demo_${randomBytes(16).toString('hex')}`;
const dir = mkdtempSync(join(tmpdir(), 'toolyard-demo-'));
const isSetting = (name: string): boolean => /^(TOOLYARD_(?!PYTHON)|DATABASE_URL$|HOST$)/.test(name);
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSetting(name))),
  PORT: process.env.PORT ?? '0',
  TOOLYARD_ADMIN_KEY: apiKey,
  TOOLYARD_EGRESS_ALLOW: new URL(shop.url).host,
  TOOLYARD_LOG_LEVEL: 'error',
};

console.log('Starting Toolyard and a sample shop…');
const main = fileURLToPath(new URL('../../src/main.js', import.meta.url));
const service = spawn(process.execPath, [main, 'serve'], {
  cwd: dir,
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const exited = once(service, 'exit');
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => service.kill());

async function waitForUrl(): Promise<string> {
  for await (const line of createInterface(service.stdout)) {
    const url = /listening on (\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error('The service did not start');
}

try {
  const url = await waitForUrl();
  const client = new Toolyard({ baseUrl: url, apiKey });
  await showTools(client, shop);
  await showAgent(client, shop, { url, apiKey });
  await showLog(client);

  // With nobody at the terminal, it ends here.
  if (process.stdin.isTTY || process.argv.includes('--stay')) {
    console.log(
      `\nAll of this is in the console: ${url}/#key=${apiKey}\nPress Ctrl-C to stop. Nothing is kept.`,
    );
    await exited;
  } else console.log('\nTo look around in the console, run: npm run demo -- --stay');
} finally {
  service.kill();
  await exited;
  shop.close();
  rmSync(dir, { recursive: true, force: true });
}
