import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Sealed } from '../platform/secrets/cipher.js';
import type { QueuedRun } from './run-queue.js';

/** Runs that must be made one after another, such as those that one event set off. The row goes when all have ended. */
@Entity('run_queue')
export class RunQueueEntity {
  /** The id of the first run. */
  @PrimaryColumn({ type: 'text', collation: 'C' }) id!: string;
  @Column('int') accountId!: number;
  @Column('int') apiKeyId!: number;
  @Column('text', { array: true }) runIds!: string[];
  @Column('text') requests!: Sealed<QueuedRun[]>;
  /** The process that works on them. */
  @Column('uuid') holder!: string;
  /** Renewed by the holder. Past it, any replica takes over. */
  @Column('timestamptz') heldUntil!: Date;
}
