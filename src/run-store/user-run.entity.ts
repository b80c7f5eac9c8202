import { Entity, PrimaryColumn } from 'typeorm';

/** The log's index by user. It is a table of its own, since adding an index would lock the whole log while it is built. */
@Entity('user_runs')
export class UserRunEntity {
  @PrimaryColumn('int') userRef!: number;
  @PrimaryColumn({ type: 'text', collation: 'C' }) runId!: string;
}
