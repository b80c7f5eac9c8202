import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';

@Entity('session_tokens')
@Index(['sessionId'])
@Index(['expiresAt'])
export class SessionTokenEntity {
  @PrimaryColumn({ type: 'text', collation: 'C' }) hash!: string;
  @Column({ type: 'text', collation: 'C' })
  @ForeignKey('sessions', { onDelete: 'CASCADE' })
  sessionId!: string;
  /** The key that made it, with which it is revoked. */
  @Column('int') @ForeignKey('api_keys', { onDelete: 'CASCADE' }) apiKeyId!: number;
  /** The session's user at the time. It holds only while that is the session's user. */
  @Column('int', { nullable: true }) userRef!: number | null;
  @Column({ type: 'timestamptz', precision: 3 }) expiresAt!: Date;
}
