import type { MigrationInterface, QueryRunner } from 'typeorm';

const COLUMNS = `
  ALTER TABLE tools ADD rate_limit text NOT NULL DEFAULT 'null', ADD uses_tool_ids integer[] NOT NULL DEFAULT '{}';
  ALTER TABLE tools ALTER rate_limit DROP DEFAULT, ALTER uses_tool_ids DROP DEFAULT;
  CREATE INDEX ON tools (account_id) WHERE uses_tool_ids <> '{}';
  ALTER TABLE credentials ADD rate_limit text NOT NULL DEFAULT 'null';
  ALTER TABLE credentials ALTER rate_limit DROP DEFAULT;
  ALTER TABLE runs ADD parent_run_id text COLLATE "C";
`;

const RATE_TURNS = `
  CREATE TABLE rate_turns (
    id uuid NOT NULL,
    key text COLLATE "C" NOT NULL,
    taken_at timestamptz NOT NULL,
    counts_from timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (id, key)
  );
  CREATE INDEX ON rate_turns (key, counts_from);
`;

const FILES = `
  CREATE TABLE files (
    id text COLLATE "C" PRIMARY KEY,
    account_id integer NOT NULL REFERENCES accounts,
    session_id text COLLATE "C" REFERENCES sessions ON DELETE CASCADE,
    api_key_id integer NOT NULL,
    label text NOT NULL,
    size integer,
    expires_at timestamptz(3) NOT NULL
  );
  CREATE INDEX ON files (session_id) WHERE session_id IS NOT NULL;
  CREATE INDEX ON files (expires_at);

  CREATE TABLE file_chunks (
    file_id text COLLATE "C" NOT NULL REFERENCES files ON DELETE CASCADE,
    position integer NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (file_id, position)
  );
  -- Encrypted bytes do not compress.
  ALTER TABLE file_chunks ALTER bytes SET STORAGE EXTERNAL;

  CREATE TABLE file_uses (
    file_id text COLLATE "C" NOT NULL REFERENCES files ON DELETE CASCADE,
    run_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (file_id, run_id)
  );
`;

export class FilesAndRateLimits1799107200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const statements of [COLUMNS, RATE_TURNS, FILES]) await runner.query(statements);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('A migration is not undone. Restore a backup instead'));
  }
}
