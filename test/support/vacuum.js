// Changes many rows of one table and few of another, but with a large value, lets the embedded database's upkeep run, and prints what it did.
import { setTimeout as sleep } from 'node:timers/promises';
import { Settings } from '../../dist/src/platform/config/settings.js';
import { connect } from '../../dist/src/platform/database/connect.js';
import { Vacuum } from '../../dist/src/platform/database/vacuum.js';
import { Chores } from '../../dist/src/platform/observe/chores.js';
import { SCHEMA } from '../../dist/src/schema.js';

const READ = `
  SELECT relname AS name, vacuum_count::integer AS vacuums, analyze_count::integer AS analyses,
    (SELECT pg_stat_get_vacuum_count(reltoastrelid)::integer FROM pg_class WHERE oid = relid) AS toast
  FROM pg_stat_user_tables WHERE relname IN ('busy', 'calm') ORDER BY relname`;
const db = await connect(new Settings(process.env), SCHEMA);
const chores = new Chores();

async function waitFor(isDone) {
  for (let tries = 0; tries < 300 && !isDone(await db.query({}, READ)); tries++) await sleep(100);
}

for (const name of ['calm', 'busy'])
  await db.query({}, `CREATE TABLE ${name} AS SELECT generate_series(1, 5000) AS n, ''::text AS large`);
await db.query({}, 'SELECT pg_stat_force_next_flush()');
new Vacuum(db, chores);
await waitFor((tables) => tables.every(({ analyses }) => analyses > 0));
await db.query({}, 'UPDATE calm SET n = 0 WHERE n <= 200');
await db.query({}, 'ALTER TABLE calm ALTER large SET STORAGE EXTERNAL');
await db.query({}, `UPDATE calm SET large = repeat('x', 20000000) WHERE n = 5000`);
await db.query({}, 'UPDATE busy SET n = 0 WHERE n <= 2000');
await waitFor(([busy, calm]) => busy.analyses > 1 && calm.toast > 1);
await chores.onApplicationShutdown();
console.log(JSON.stringify(await db.query({}, READ)));
await db.close();
