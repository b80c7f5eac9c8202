import { Column, Entity, ForeignKey, Index } from 'typeorm';
import { IdColumn, NowColumn } from '../database/columns.js';
import { AccountEntity } from './account.entity.js';
import type { Role } from './context.js';

@Entity('api_keys')
export class ApiKeyEntity {
  @IdColumn() id!: number;
  @Column('int') @ForeignKey(() => AccountEntity) @Index() accountId!: number;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('uuid', { nullable: true }) @ForeignKey('agents', { onDelete: 'CASCADE' }) agentId!: string | null;
  @Column('text', { unique: true }) hash!: string;
  /** The key's last characters, to tell it from others. */
  @Column('text') hint!: string;
  @NowColumn() createdAt!: Date;
}
