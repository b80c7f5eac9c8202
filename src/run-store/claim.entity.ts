import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { Ending } from './business-keys.js';

/** How often a key has been taken in its scope. */
@Entity('claims')
@Index(['sessionId'], { where: 'session_id IS NOT NULL' })
@Index(['runId'], { where: 'run_id IS NOT NULL' })
@Index(['expiresAt'], { where: 'expires_at IS NOT NULL' })
@Index(['subject'], { where: 'subject IS NOT NULL' })
export class ClaimEntity {
  @PrimaryColumn({ type: 'text', collation: 'C' }) scope!: string;
  @PrimaryColumn({ type: 'text', collation: 'C' }) key!: string;
  @Column('int') taken!: number;
  /** The session with which the claim is deleted. */
  @Column({ type: 'text', collation: 'C', nullable: true })
  @ForeignKey('sessions', { onDelete: 'CASCADE' })
  sessionId!: string | null;
  /** For a business key: the run that has it. */
  @Column({ type: 'text', collation: 'C', nullable: true }) runId!: string | null;
  /** For a business key: how that run ended, once its row has left the log. */
  @Column('jsonb', { nullable: true }) ending!: Ending | null;
  /** When the key is free again. */
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
  /** For an idempotency key: a digest of the first request's body. */
  @Column('text', { nullable: true }) requestHash!: string | null;
  /** For an idempotency key: the first request's reply, or how to rebuild it from the log. Encrypted. */
  @Column('text', { nullable: true }) reply!: string | null;
  /** For an idempotency key: the user or the session that its reply is about. */
  @Column({ type: 'text', collation: 'C', nullable: true }) subject!: string | null;
  /** For an idempotency key: renewed while the first request runs. Past it with no reply, that request has died. */
  @Column('timestamptz', { nullable: true }) aliveUntil!: Date | null;
}
