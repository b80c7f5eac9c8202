// Connects to the configured server as the service does, and prints whether the server sees TLS, or else the error.
import pg from 'pg';
import { Settings } from '../../dist/src/platform/config/settings.js';
import { reachServer } from '../../dist/src/platform/database/server.js';

try {
  const pool = new pg.Pool(await reachServer(new Settings(process.env).database));
  const { rows } = await pool.query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()');
  console.log(rows[0].ssl ? 'TLS' : 'plain');
  await pool.end();
} catch (error) {
  console.log(error.message);
}
