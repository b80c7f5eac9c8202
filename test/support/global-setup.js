import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { environmentOf, query, SHORT_LIVED } from './basics.js';

const POSTGRES = process.env.TEST_DATABASE_URL;
const MAIN = join(import.meta.dirname, '../../dist/src/main.js');

/** Makes the databases of which each installation gets a copy, and starts the service that test files share. */
export default async function setup() {
  const dir = mkdtempSync(join(tmpdir(), 'toolyard-shared-'));
  const [template, shared] = ['template', 'shared'].map((name) => `toolyard_${name}_${process.pid}`);
  const urlOf = (name) => POSTGRES && Object.assign(new URL(POSTGRES), { pathname: name }).href;
  const migrate = (url) =>
    promisify(execFile)(process.execPath, [...SHORT_LIVED, join(import.meta.dirname, 'migrate.js')], {
      cwd: dir,
      env: environmentOf(url),
    });

  await migrate();
  process.env.TEST_TEMPLATE = join(dir, '.toolyard/database');
  const cwd = join(dir, 'service');
  mkdirSync(cwd);
  if (POSTGRES) {
    for (const name of [template, shared]) await query(POSTGRES, `CREATE DATABASE ${name}`);
    await migrate(urlOf(template));
    process.env.TEST_POSTGRES_TEMPLATE = template;
  } else cpSync(join(dir, '.toolyard'), join(cwd, '.toolyard'), { recursive: true });

  const env = environmentOf(urlOf(shared), { TMPDIR: dir, TOOLYARD_LOG_LEVEL: 'error' });
  const service = spawn(process.execPath, [MAIN, 'serve'], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(service, 'exit');
  process.on('exit', () => service.kill('SIGKILL'));
  process.env.TEST_SERVICE_URL = await readAddress(service.stdout);

  globalThis.stopSharedService = async () => {
    service.kill('SIGKILL');
    await exited;
    rmSync(dir, { recursive: true, force: true });
    for (const name of POSTGRES ? [template, shared] : [])
      await query(POSTGRES, `DROP DATABASE ${name} WITH (FORCE)`);
  };
}

function readAddress(output) {
  return new Promise((resolve, reject) =>
    createInterface(output)
      .on('line', (line) => line.includes('is listening on') && resolve(line.split(' ').at(-1)))
      .on('close', () => reject(new Error('The shared service did not start'))),
  );
}
