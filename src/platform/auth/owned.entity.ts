import { Column, ForeignKey } from 'typeorm';
import { NowColumn, RevisionColumn } from '../database/columns.js';
import { AccountEntity } from './account.entity.js';

/** The columns of everything in an account's catalogue. */
export abstract class OwnedEntity {
  @Column('int') @ForeignKey(() => AccountEntity) accountId!: number;
  @RevisionColumn() revision!: number;
  @NowColumn() createdAt!: Date;
  @NowColumn() updatedAt!: Date;
}
