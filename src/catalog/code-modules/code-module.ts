import type { Changes } from '../../common/changes.js';
import type { Analysis, Program, SourceFile } from '../../platform/sandbox/index.js';

export const BUILD_STATUSES = ['INSTALLING', 'READY', 'FAILED'] as const;
export type BuildStatus = (typeof BUILD_STATUSES)[number];

/** What a person gave. */
export interface ModuleSource {
  name: string;
  isolated: boolean;
  dependencyIds: number[];
  files: (SourceFile & { createdAt: string; updatedAt: string })[];
  requirements: string[];
}

export type ModuleInput = Changes<Omit<ModuleSource, 'files'> & { files: SourceFile[] }>;

/** A module's code with that of its dependencies, analysed, and ready to run once its packages are installed. */
export interface Version extends Omit<Program, 'lock'>, Pick<Analysis, 'functions' | 'alerts'> {
  /** Its own and its dependencies'. */
  requirements: string[];
}

export type BuiltVersion = Version & Program;
