import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Creating an embedded database takes seconds, so it is done once and each installation gets a copy. */
export default function setup() {
  const dir = mkdtempSync(join(tmpdir(), 'toolyard-template-'));
  process.env.TEST_TEMPLATE = join(dir, 'database');
  execFileSync(process.execPath, [
    join(import.meta.dirname, 'embedded-sql.js'),
    process.env.TEST_TEMPLATE,
    'SELECT 1',
  ]);
  process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
}
