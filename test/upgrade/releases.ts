import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../outside/tools.js';

/** Every released commit. What one of them stored must open in all later code. */
export const RELEASES = ['dd81544'];

/** Builds a release from the repository's history, with its own lock file, and gives its entry point. */
export async function buildRelease(commit: string): Promise<string> {
  const dir = join(ROOT, '.cache/releases', commit);
  if (!existsSync(dir)) {
    // Built beside its place and moved in, so that a build that was cut short is never taken for whole.
    const draft = `${dir}.new`;
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft, { recursive: true });
    await run(ROOT, 'git', ['archive', '--output', join(draft, 'source.tar'), commit]);
    await run(draft, 'tar', ['-xf', 'source.tar']);
    await run(draft, 'npm', ['ci', '--include=dev', '--ignore-scripts']);
    await run(draft, 'npm', ['run', 'build:service']);
    renameSync(draft, dir);
  }
  return join(dir, 'dist/src/main.js');
}
