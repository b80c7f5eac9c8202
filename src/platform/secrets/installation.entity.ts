import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Sealed } from './cipher.js';

/** One row. */
@Entity('installation')
export class InstallationEntity {
  @PrimaryColumn('int') id!: 1;
  /** The key of all stored secrets, sealed with the encryption key. Rotating that rewrites only this. */
  @Column('text') dataKey!: Sealed<string>;
}
