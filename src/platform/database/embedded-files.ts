import type { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { fsyncSync, writeSync } from 'node:fs';
import { messageOf } from '../../common/errors.js';

interface OpenFile {
  path: string;
  /** Node's descriptor. */
  nfd: number;
}

interface FileOperations {
  fsync(file: OpenFile): number;
  write(file: OpenFile, bytes: Int8Array, offset: number, length: number, position: number): number;
}

interface FileSystem {
  lookupPath(path: string): { node: { stream_ops: FileOperations } };
}

type Options = Parameters<NodeFS['init']>[1];

const MOUNT = '/pglite/data';
const WAL_SEGMENT = /\/pg_wal\/[\dA-F]{24}$/;

/**
 * PGlite's file system, with what a database that lasts needs: it syncs, it stops at a write that fails, and it
 * tells how much WAL is written. Tests guard this use of PGlite's internals.
 */
export class DurableFiles extends NodeFS {
  /** The WAL segments that were synced since this set was last cleared. */
  readonly segments = new Set<string>();

  constructor(
    directory: string,
    private readonly fail: (reason: string) => never,
  ) {
    super(directory);
  }

  override async init(engine: PGlite, options: Options): Promise<{ emscriptenOpts: Options }> {
    const { emscriptenOpts } = await super.init(engine, options);
    // This runs before the engine does, so that recovery from a crash is synced too.
    const amend = ({ FS }: PGlite['Module']): void =>
      this.amend((FS as FileSystem).lookupPath(MOUNT).node.stream_ops);
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), amend] } };
  }

  private amend(operations: FileOperations): void {
    const original = { ...operations };
    operations.fsync = (file) => {
      this.orFail(file, () => fsyncSync(file.nfd));
      if (WAL_SEGMENT.test(file.path)) this.segments.add(file.path);
      return 0;
    };
    operations.write = (file, bytes, offset, length, position) => {
      // A sort that outgrows the disk loses no data, so it fails only its own statement.
      if (file.path.includes('/pgsql_tmp/')) return original.write(file, bytes, offset, length, position);
      // A disk that is nearly full takes part of a write, and gives its error only for the rest.
      for (let done = 0; done < length;)
        done += this.orFail(file, () =>
          writeSync(file.nfd, bytes, offset + done, length - done, position + done),
        );
      return length;
    };
  }

  private orFail<T>({ path }: OpenFile, work: () => T): T {
    try {
      return work();
    } catch (error) {
      return this.fail(`cannot write ${path.replace(MOUNT, this.rootDir)}: ${messageOf(error)}`);
    }
  }
}
