// Fills 20 WAL segments in one transaction of the embedded database, and prints the WAL's size in MiB before the commit.
import { Settings } from '../../dist/src/platform/config/settings.js';
import { connect } from '../../dist/src/platform/database/connect.js';
import { SCHEMA } from '../../dist/src/schema.js';

const db = await connect(new Settings(process.env), SCHEMA);
await db.transaction({}, async (tx) => {
  for (let n = 0; n < 20; n++) await db.query(tx, `CREATE TABLE table_${n} (); SELECT pg_switch_wal()`);
  const [{ size }] = await db.query(tx, 'SELECT (sum(size) / 2 ^ 20)::text AS size FROM pg_ls_waldir()');
  console.log(size);
});
await db.close();
