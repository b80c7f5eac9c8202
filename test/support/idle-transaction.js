// Leaves a transaction idle until the server has ended it, and prints what its next statement and a new one give.
import { setTimeout as sleep } from 'node:timers/promises';
import { Settings } from '../../dist/src/platform/config/settings.js';
import { connect } from '../../dist/src/platform/database/connect.js';
import { isOutage } from '../../dist/src/platform/database/failures.js';
import { SCHEMA } from '../../dist/src/schema.js';

const db = await connect(new Settings(process.env), SCHEMA);
const outcome = db.transaction({}, async (tx) => {
  const [{ pid }] = await db.query(tx, 'SELECT pg_backend_pid() AS pid');
  while ((await db.query({}, 'SELECT FROM pg_stat_activity WHERE pid = $1', [pid])).length > 0)
    await sleep(250);
  await db.query(tx, 'SELECT 1');
});
console.log(JSON.stringify([await outcome.catch(isOutage), await db.query({}, 'SELECT 1 AS one')]));
await db.close();
