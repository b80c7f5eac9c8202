import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Tenant } from './tenant.js';

/** A catalogue's folder, and the command line for it. */
export class Folder {
  readonly path: string;

  constructor(
    private readonly tenant: Tenant,
    files: Record<string, string | Buffer> = {},
  ) {
    this.path = mkdtempSync(join(tenant.service.installation.dir, 'catalogue-'));
    this.write(files);
  }

  write(files: Record<string, string | Buffer>): this {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), content);
    }
    return this;
  }

  read(): Record<string, string> {
    const files = readdirSync(this.path, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const paths = files.map(({ parentPath, name }) => join(parentPath, name)).sort();
    return Object.fromEntries(paths.map((path) => [relative(this.path, path), readFileSync(path, 'utf8')]));
  }

  /** Runs `export` or `apply`, by default in the folder's own account. Paths in the output are relative to the folder. */
  async run(command: string, { tenant = this.tenant, env = {} } = {}) {
    const [verb, ...flags] = command.split(' ');
    const { service, apiKey } = tenant;
    const result = await service.installation.run([verb!, this.path, ...flags], {
      ...env,
      TOOLYARD_URL: service.url,
      TOOLYARD_API_KEY: apiKey,
    });
    const shorten = (text: string) => text.replaceAll(`${this.path}/`, '').replaceAll(this.path, '.');
    return { code: result.code, stdout: shorten(result.stdout), stderr: shorten(result.stderr) };
  }
}
