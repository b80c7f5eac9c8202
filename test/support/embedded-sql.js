// Runs SQL on a stopped embedded database: node embedded-sql.js <folder> <sql>
import { PGlite } from '@electric-sql/pglite';

const database = await PGlite.create(process.argv[2]);
const results = await database.exec(process.argv[3]);
await database.close();
console.log(JSON.stringify(results.at(-1).rows));
process.exitCode = 0;
