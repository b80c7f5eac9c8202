export const MIB = 2 ** 20;

export const DEFAULT_LIMITS = {
  memoryBytes: 512 * MIB,
  scratchBytes: 64 * MIB,
  stdoutBytes: MIB,
  /** Printing past `stdoutBytes` is dropped. Past this it ends the call, since reading costs the service. */
  floodBytes: 64 * MIB,
  resultBytes: 10 * MIB,
  /** A larger result is handed over unparsed, since parsing it would hold up other calls. */
  parsedResultBytes: 64 * 1024,
  threads: 64,
  connections: 64,
  workers: 32,
  /** How many may run a call at once. An account may keep more idle ones, while no other needs the room. */
  workersPerAccount: 8,
  spares: 8,
  queuedPerAccount: 1000,
  idleMs: 5 * 60_000,
  analysisMs: 20_000,
  /** For a build to import a module's files. */
  importMs: 30_000,
  installMs: 10 * 60_000,
  installMemoryBytes: 2048 * MIB,
  installDiskBytes: 2048 * MIB,
};

export type Limits = typeof DEFAULT_LIMITS;

export function inMib(bytes: number): string {
  return `${Number((bytes / MIB).toPrecision(4))} MiB`;
}
