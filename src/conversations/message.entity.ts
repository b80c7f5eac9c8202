import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { NowColumn } from '../platform/database/columns.js';
import type { Sealed } from '../platform/secrets/cipher.js';
import { SessionEntity } from './session.entity.js';
import type { Message } from './session.js';

@Entity('messages')
export class MessageEntity {
  @PrimaryColumn({ type: 'text', collation: 'C' })
  @ForeignKey(() => SessionEntity, { onDelete: 'CASCADE' })
  sessionId!: string;
  @PrimaryColumn({ type: 'bigint', generated: 'identity', generatedIdentity: 'BY DEFAULT' }) id!: string;
  /** Encrypted, since people and models write secrets into conversations. */
  @Column('text') content!: Sealed<Omit<Message, 'createdAt'>>;
  @NowColumn() createdAt!: Date;
}
