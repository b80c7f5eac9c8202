import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLES = `
  CREATE TABLE catalog_changes (
    account_id integer NOT NULL,
    revision bigint NOT NULL,
    stamp uuid NOT NULL,
    touched text[] NOT NULL,
    PRIMARY KEY (account_id, revision)
  );

  CREATE TABLE run_queue (
    id text COLLATE "C" NOT NULL,
    account_id integer NOT NULL,
    api_key_id integer NOT NULL,
    run_ids text[] NOT NULL,
    requests text NOT NULL,
    holder uuid NOT NULL,
    held_until timestamptz NOT NULL,
    PRIMARY KEY (id)
  );

  CREATE TABLE claims (
    scope text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    taken integer NOT NULL,
    session_id text COLLATE "C" REFERENCES sessions ON DELETE CASCADE,
    expires_at timestamptz,
    request_hash text,
    reply text,
    alive_until timestamptz,
    PRIMARY KEY (scope, key)
  );
`;

// The locks keep a replica that is still running from taking a claim after it has been copied.
const MOVE_CLAIMS = `
  LOCK TABLE run_claims, idempotency_keys;

  INSERT INTO claims (scope, key, taken, session_id)
  SELECT session_id, tool_id || ':' || digest, runs, session_id FROM run_claims;

  INSERT INTO claims (scope, key, taken, expires_at, request_hash, reply, alive_until)
  SELECT 'request', id, 1, created_at + interval '24 hours', request_hash, reply, alive_until FROM idempotency_keys
  WHERE created_at > now() - interval '24 hours';

  CREATE INDEX ON claims (session_id) WHERE session_id IS NOT NULL;
  CREATE INDEX ON claims (expires_at) WHERE expires_at IS NOT NULL;
  DROP FUNCTION claim_run;
  DROP TABLE run_claims, idempotency_keys;
`;

// Takes all the claims in order and returns null, or takes none and returns the refusal of the first that is full.
const TAKE_CLAIMS = `
  CREATE FUNCTION take_claims(wanted json) RETURNS text AS $$
  DECLARE
    claim record;
    place integer := 0;
  BEGIN
    FOR claim IN SELECT * FROM json_to_recordset(wanted) AS each (
      scope text, key text, most integer, refusal text, "sessionId" text, "lastsSeconds" integer,
      "requestHash" text, "aliveSeconds" integer
    ) LOOP
      INSERT INTO claims AS held (scope, key, taken, session_id, expires_at, request_hash, alive_until)
      VALUES (
        claim.scope, claim.key, 1, claim."sessionId", now() + claim."lastsSeconds" * interval '1 second',
        claim."requestHash", now() + claim."aliveSeconds" * interval '1 second'
      )
      ON CONFLICT (scope, key) DO UPDATE SET
        taken = CASE WHEN held.expires_at < now() THEN 1 ELSE held.taken + 1 END, expires_at = excluded.expires_at,
        request_hash = excluded.request_hash, reply = NULL, alive_until = excluded.alive_until
      WHERE claim.most IS NULL OR held.taken < claim.most OR held.expires_at < now();

      IF NOT FOUND THEN
        FOR earlier IN 0 .. place - 1 LOOP
          INSERT INTO claims AS held (scope, key, taken) VALUES (wanted -> earlier ->> 'scope', wanted -> earlier ->> 'key', 0)
          ON CONFLICT (scope, key) DO UPDATE SET taken = held.taken - 1;
        END LOOP;
        RETURN claim.refusal;
      END IF;
      place := place + 1;
    END LOOP;
    RETURN NULL;
  END $$ LANGUAGE plpgsql`;

export class QueueAndClaims1798848000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const statements of [TABLES, MOVE_CLAIMS, TAKE_CLAIMS]) await runner.query(statements);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('A migration is not undone. Restore a backup instead'));
  }
}
