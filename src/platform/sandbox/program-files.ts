import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SandboxError } from './sandbox-error.js';
import type { SourceFile } from './types.js';

const MAX_PART_BYTES = 255;
const MAX_NAME_BYTES = 1024;

/** Throws `invalid_files` unless the names can be laid out inside one folder. */
export function checkFileNames(files: SourceFile[]): void {
  const names = new Set(files.map(({ name }) => name));
  for (const name of names) {
    const parts = name.split('/');
    if (!parts.every(isPlainName) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
      throw new SandboxError(
        'invalid_files',
        `${JSON.stringify(name)} is not a file name inside the module, such as shop.py or data/rates.csv`,
      );
    }
    const clash = parts
      .map((_, index) => parts.slice(0, index).join('/'))
      .find((folder) => names.has(folder));
    if (clash) throw new SandboxError('invalid_files', `${clash} is both a file and a folder`);
  }
}

function isPlainName(part: string): boolean {
  return !/^\.{0,2}$|[\\\p{Cc}]/u.test(part) && Buffer.byteLength(part) <= MAX_PART_BYTES;
}

export async function writeFiles(dir: string, files: SourceFile[]): Promise<void> {
  checkFileNames(files);
  await mkdir(dir);
  for (const { name, content } of files) {
    const path = join(dir, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
}
