import type { MigrationInterface, QueryRunner } from 'typeorm';

// A column with a constant default, or none, is added without rewriting its table.
const COLUMNS = `
  ALTER TABLE accounts
    ADD own_revision integer NOT NULL DEFAULT 1,
    ADD data_version integer NOT NULL DEFAULT 1;
  ALTER TABLE credentials ADD revision integer NOT NULL DEFAULT 1;
  ALTER TABLE modules ALTER revision SET DEFAULT 1;
  ALTER TABLE tools ALTER revision SET DEFAULT 1;
  ALTER TABLE skills ADD revision integer NOT NULL DEFAULT 1;
  ALTER TABLE agents
    ADD revision integer NOT NULL DEFAULT 1,
    ADD setting_revision integer NOT NULL DEFAULT 1;
  ALTER TABLE connections ADD revision integer NOT NULL DEFAULT 1;
  ALTER TABLE sessions ADD revision integer NOT NULL DEFAULT 1;
  ALTER TABLE runs ADD cancel_key text;
`;

export class Revisions1798761600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(COLUMNS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('A migration is not undone. Restore a backup instead'));
  }
}
