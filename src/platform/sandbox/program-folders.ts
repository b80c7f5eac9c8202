import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type HeldFolder, makeWorkFolder, removeSmallFolder } from './folders.js';
import { writeFiles } from './program-files.js';
import type { Program } from './types.js';

interface Entry {
  root: Promise<string>;
  /** Set once the files are written. */
  dir?: string;
  holders: number;
}

/** Writes a program's files once for all the workers that run it, none of which can change them. */
export class ProgramFolders {
  private readonly entries = new Map<string, Entry>();

  async hold(accountId: number, program: Program): Promise<HeldFolder> {
    const id = `${accountId} ${program.key}`;
    const known = this.entries.get(id);
    // A program that cleans the temporary folder may have removed the files.
    const isUsable = known && (known.dir === undefined || existsSync(known.dir));
    const entry = isUsable ? known : { root: write(program), holders: 0 };
    this.entries.set(id, entry);
    entry.holders += 1;
    const release = async (): Promise<void> => {
      if (--entry.holders > 0) return;
      if (this.entries.get(id) === entry) this.entries.delete(id);
      await entry.root.then(removeSmallFolder, () => undefined);
    };
    try {
      entry.dir = join(await entry.root, 'program');
      return { dir: entry.dir, release };
    } catch (error) {
      await release();
      throw error;
    }
  }
}

async function write({ files }: Program): Promise<string> {
  const root = await makeWorkFolder(tmpdir());
  try {
    await writeFiles(join(root, 'program'), files);
    return root;
  } catch (error) {
    await removeSmallFolder(root);
    throw error;
  }
}
