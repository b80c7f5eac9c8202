import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';

/** How often a tool ran in a session: in all, under the empty digest, and with given arguments. */
@Entity('run_claims')
export class RunClaimEntity {
  @PrimaryColumn({ type: 'text', collation: 'C' })
  @ForeignKey('sessions', { onDelete: 'CASCADE' })
  sessionId!: string;
  @PrimaryColumn('int') toolId!: number;
  @PrimaryColumn({ type: 'text', collation: 'C' }) digest!: string;
  @Column('int') runs!: number;
}
