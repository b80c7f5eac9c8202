import { Column, Entity, Unique } from 'typeorm';
import { OwnedEntity } from '../../platform/auth/owned.entity.js';
import { IdColumn } from '../../platform/database/columns.js';
import type { Sealed } from '../../platform/secrets/cipher.js';
import type { BuildStatus, BuiltVersion, ModuleSource, Version } from './code-module.js';

@Entity('modules')
@Unique(['accountId', 'name'])
export class ModuleEntity extends OwnedEntity {
  @IdColumn() id!: number;
  @Column('text') name!: string;
  @Column('boolean') isolated!: boolean;
  @Column('int', { array: true }) dependencyIds!: number[];
  @Column('int') fileCount!: number;
  @Column('text') buildStatus!: BuildStatus;
  @Column('text') buildLog!: string;

  // Large, so read only on demand. Encrypted, since people write keys into code.
  @Column({ type: 'text', select: false }) source!: Sealed<Pick<ModuleSource, 'files' | 'requirements'>>;
  /** The last good version. */
  @Column({ type: 'text', nullable: true, select: false }) serving!: Sealed<BuiltVersion> | null;
  /** A newer one, whose packages are being installed, or whose build failed. */
  @Column({ type: 'text', nullable: true, select: false }) pending!: Sealed<Version> | null;
}
