// Migrates the configured database, and prints the statements that would still be needed to match the entities.
import { Settings } from '../../dist/src/platform/config/settings.js';
import { connect } from '../../dist/src/platform/database/connect.js';
import { SCHEMA } from '../../dist/src/schema.js';

const db = await connect(new Settings(process.env), SCHEMA);
const { upQueries } = await db.source.driver.createSchemaBuilder().log();
console.log(JSON.stringify(upQueries.map(({ query }) => query)));
await db.close();
