import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

/** One request's place under one rate limit. */
@Entity('rate_turns')
@Index(['key', 'countsFrom'])
export class RateTurnEntity {
  @PrimaryColumn('uuid') id!: string;
  /** The tool or the credential that has the limit. */
  @PrimaryColumn({ type: 'text', collation: 'C' }) key!: string;
  @Column('timestamptz') takenAt!: Date;
  /** The latest time at which the request can have arrived. */
  @Column('timestamptz') countsFrom!: Date;
  @Column('timestamptz') expiresAt!: Date;
}
