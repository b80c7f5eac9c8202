import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path inside the installed package. This file runs from `dist/src/platform/config`. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
}

export const VERSION = (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string })
  .version;
