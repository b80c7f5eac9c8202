import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { Sealed } from '../../platform/secrets/cipher.js';
import type { FileLabel } from './file-label.js';

@Entity('files')
@Index(['sessionId'], { where: 'session_id IS NOT NULL' })
@Index(['expiresAt'])
@Index(['userRef'], { where: 'user_ref IS NOT NULL' })
export class FileEntity {
  @PrimaryColumn({ type: 'text', collation: 'C' }) id!: string;
  @Column('int') @ForeignKey('accounts') accountId!: number;
  @Column({ type: 'text', collation: 'C', nullable: true })
  @ForeignKey('sessions', { onDelete: 'CASCADE' })
  sessionId!: string | null;
  @Column('int', { nullable: true }) @ForeignKey('users', { onDelete: 'CASCADE' }) userRef!: number | null;
  /** Its owner, where it has neither a session nor a user. */
  @Column('int') apiKeyId!: number;
  @Column('text') label!: Sealed<FileLabel>;
  /** Null until all of its chunks are stored. */
  @Column('int', { nullable: true }) size!: number | null;
  @Column({ type: 'timestamptz', precision: 3 }) expiresAt!: Date;
}

/** A file's bytes are kept in pieces, so that neither this process nor the database holds it whole. */
@Entity('file_chunks')
export class FileChunkEntity {
  @PrimaryColumn({ type: 'text', collation: 'C' })
  @ForeignKey(() => FileEntity, { onDelete: 'CASCADE' })
  fileId!: string;
  @PrimaryColumn('int') position!: number;
  /** Encrypted. */
  @Column('bytea') bytes!: Buffer;
}

/** Joins a file to a run that has waited with it. That keeps the file until the run ends, and lets its approver open it. */
@Entity('file_uses')
export class FileUseEntity {
  @PrimaryColumn({ type: 'text', collation: 'C' })
  @ForeignKey(() => FileEntity, { onDelete: 'CASCADE' })
  fileId!: string;
  @PrimaryColumn({ type: 'text', collation: 'C' }) runId!: string;
}
