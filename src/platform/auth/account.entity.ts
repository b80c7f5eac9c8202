import { Column, Entity, Index } from 'typeorm';
import { IdColumn, NowColumn } from '../database/columns.js';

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
  @NowColumn() createdAt!: Date;
}
