import { Column, Entity, Index } from 'typeorm';
import { IdColumn, NowColumn, RevisionColumn } from '../database/columns.js';

/** The form of an account's encrypted data. In version 2, secrets are marked by where they go. In 3, all has a history. */
export const DATA_VERSION = 3;

@Entity('accounts')
@Index(['isFirst'], { unique: true, where: 'is_first' })
export class AccountEntity {
  @IdColumn() id!: number;
  @Column('text') name!: string;
  @Column('text') namespace!: string;
  /** Its admins are the operators. */
  @Column('boolean') isFirst!: boolean;
  @Column('text', { array: true }) egressAllow!: string[];
  /** Counts edits to anything that replicas cache. */
  @Column('bigint', { default: 0 }) revision!: string;
  /** Counts edits to the account's own fields. */
  @RevisionColumn() ownRevision!: number;
  @Column('int', { default: 1 }) dataVersion!: number;
  @NowColumn() createdAt!: Date;
}
