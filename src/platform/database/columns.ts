import {
  And,
  Column,
  type FindOperator,
  LessThanOrEqual,
  MoreThanOrEqual,
  PrimaryGeneratedColumn,
} from 'typeorm';
import { parseJson, stringifyJson } from '../../common/json.js';

export const IdColumn = (): PropertyDecorator =>
  PrimaryGeneratedColumn('identity', { generatedIdentity: 'BY DEFAULT' });

export const NowColumn = (): PropertyDecorator =>
  Column({ type: 'timestamptz', precision: 3, default: () => 'now()' });

/** JSON kept as text: `jsonb` refuses NUL, reorders keys and respells numbers. */
export const JsonColumn = (): PropertyDecorator =>
  Column('text', {
    transformer: {
      to: (value: unknown) => (value === undefined ? undefined : stringifyJson(value)),
      from: (text: string | undefined) => (text === undefined ? undefined : parseJson(text)),
    },
  });

/** Counts a resource's edits, so that a write from an older read can be refused. */
export const RevisionColumn = (): PropertyDecorator => Column('int', { default: 1 });

/** Finds times within these bounds, of which either may be absent. */
export function between(from?: Date, to?: Date): FindOperator<Date> | undefined {
  const bounds = [...(from ? [MoreThanOrEqual(from)] : []), ...(to ? [LessThanOrEqual(to)] : [])];
  return bounds.length > 0 ? And(...bounds) : undefined;
}
