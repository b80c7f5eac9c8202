import { afterAll, beforeAll, describe } from '@jest/globals';
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import supertest from 'supertest';
import { Toolyard } from '../../sdk/src/index.js';
import { ADMIN_KEY, ENCRYPTION_KEY, environmentOf, query, SHORT_LIVED } from './basics.js';
import { Tenant } from './tenant.js';

export const MAIN = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));
export { ADMIN_KEY, ENCRYPTION_KEY, query };
/** A PostgreSQL server on which tests may create databases. Without it they use the embedded engine. */
export const POSTGRES = process.env.TEST_DATABASE_URL;

/** For what only PostgreSQL can do. CI runs these in its pass on PostgreSQL. */
export const describeOnPostgres = POSTGRES ? describe : describe.skip;

type Environment = Record<string, string | undefined>;

/** A database and a data folder, which outlive any one process. */
export class Installation {
  readonly dir = mkdtempSync(join(tmpdir(), 'toolyard-test-'));
  readonly dataDir = join(this.dir, '.toolyard');
  databaseUrl?: string;
  private readonly services: Service[] = [];

  static async create({ postgres = POSTGRES, empty = false } = {}): Promise<Installation> {
    const installation = new Installation();
    if (postgres) {
      const url = new URL(postgres);
      url.pathname = `/toolyard_test_${randomBytes(6).toString('hex')}`;
      const template = postgres === POSTGRES && !empty ? process.env.TEST_POSTGRES_TEMPLATE : 'template1';
      await query(postgres, `CREATE DATABASE ${url.pathname.slice(1)} TEMPLATE ${template}`);
      installation.databaseUrl = url.href;
    } else if (!empty)
      cpSync(process.env.TEST_TEMPLATE!, join(installation.dataDir, 'database'), { recursive: true });
    return installation;
  }

  environment(overrides: Environment = {}): Environment {
    // A killed service leaves its temporary folders behind, and every later start would look through them.
    return environmentOf(this.databaseUrl, { TMPDIR: this.dir, ...overrides });
  }

  /** Starts the built service as a process of its own. Rejects with its output where it does not come up. */
  async start(overrides?: Environment, main = MAIN): Promise<Service> {
    const child = spawn(process.execPath, [...SHORT_LIVED, main, 'serve'], {
      cwd: this.dir,
      env: this.environment(overrides),
    });
    const service = new Service(this, child);
    this.services.push(service);
    await service.ready;
    return service;
  }

  /** Runs the command line in the installation's folder. */
  run(args: string[], overrides?: Environment) {
    return this.runScript(MAIN, args, overrides);
  }

  runScript(
    script: string,
    args: string[] = [],
    overrides?: Environment,
  ): Promise<{ code: number; stdout: string; stderr: string }> {
    return new Promise((resolve) => {
      const options = { cwd: this.dir, env: this.environment(overrides), maxBuffer: 1e8 };
      execFile(process.execPath, [...SHORT_LIVED, script, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
      );
    });
  }

  /** Reaches the database itself. For the embedded one, stop the service first. */
  async sql(text: string): Promise<Record<string, unknown>[]> {
    if (this.databaseUrl) return query(this.databaseUrl, text);
    const script = fileURLToPath(new URL('embedded-sql.js', import.meta.url));
    return new Promise((resolve, reject) =>
      execFile(
        process.execPath,
        [...SHORT_LIVED, script, join(this.dataDir, 'database'), text],
        (error, stdout) => (error ? reject(error) : resolve(JSON.parse(stdout))),
      ),
    );
  }

  async destroy(): Promise<void> {
    await Promise.all(this.services.map((service) => service.stop('SIGKILL')));
    rmSync(this.dir, { recursive: true, force: true });
    if (!this.databaseUrl || !POSTGRES || new URL(this.databaseUrl).host !== new URL(POSTGRES).host) return;
    await query(POSTGRES, `DROP DATABASE ${new URL(this.databaseUrl).pathname.slice(1)} WITH (FORCE)`);
  }
}

/** A service as its users see it. */
export class Address {
  url = '';

  constructor(readonly installation: Installation) {}

  client(apiKey = ADMIN_KEY): Toolyard {
    return new Toolyard({ baseUrl: this.url, apiKey, retries: 0 });
  }

  /** For what the SDK would not send. */
  http(apiKey = ADMIN_KEY) {
    return supertest.agent(this.url).auth(apiKey, { type: 'bearer' });
  }

  /** A fresh account whose tools may reach the given loopback servers, by default any. */
  async newTenant(egressAllow = ['127.0.0.1']): Promise<Tenant> {
    const { id, apiKey } = await this.client().accounts.create({ name: 'Test', egressAllow });
    return new Tenant(this, id, apiKey);
  }
}

export class Service extends Address {
  /** All that it has written, to standard output and standard error. */
  output = '';
  readonly ready: Promise<void>;
  private readonly exited: Promise<unknown[]>;

  constructor(
    installation: Installation,
    readonly process: ChildProcess,
  ) {
    super(installation);
    this.exited = once(process, 'close');
    this.ready = new Promise((resolve, reject) => {
      const read = (chunk: Buffer) => {
        this.output += chunk;
        this.url ||= /is listening on (\S+)\n/.exec(this.output)?.[1] ?? '';
        if (this.url) resolve();
      };
      process.stdout!.on('data', read);
      process.stderr!.on('data', read);
      void this.exited.then(([code]) => reject(new Error(`Exited with ${code}: ${this.output}`)));
    });
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.process.kill(signal);
    return (await this.exited)[0] as number | null;
  }
}

/** The service that all test files share, since a start takes seconds. Each test makes its own account in it. */
export function useService(): () => Address {
  // The installation is only a folder in which to run the command line.
  const shared = new Address(new Installation());
  shared.url = process.env.TEST_SERVICE_URL!;
  afterAll(() => shared.installation.destroy());
  return () => shared;
}

/** A service for one test file, which sets its environment, reads its output or loads it heavily. */
export function useOwnService(
  environment: Environment | (() => Environment | Promise<Environment>) = {},
): () => Service {
  let installation: Installation;
  let service: Service;
  beforeAll(async () => {
    installation = await Installation.create();
    service = await installation.start(typeof environment === 'function' ? await environment() : environment);
  });
  afterAll(() => installation.destroy());
  return () => service;
}

/** Installations for tests that start and stop services themselves. */
export function useInstallations(): typeof Installation.create {
  const all: Installation[] = [];
  afterAll(() => Promise.all(all.map((installation) => installation.destroy())));
  return async (options) => all[all.push(await Installation.create(options)) - 1]!;
}
