// In JavaScript, since Jest's global setup needs these too.
import pg from 'pg';

export const ADMIN_KEY = 'the-admin-key-of-the-test-installation';
export const ENCRYPTION_KEY = Buffer.alloc(32, 7).toString('base64');

export function environmentOf(databaseUrl, overrides = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^TOOLYARD_(?!PYTHON$)|^OTEL_|^HOST$/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PORT: '0',
    // Each installation would fetch the model anew.
    TOOLYARD_EMBEDDING_MODEL: 'off',
    DATABASE_URL: databaseUrl,
    TOOLYARD_ADMIN_KEY: ADMIN_KEY,
    TOOLYARD_ENCRYPTION_KEY: ENCRYPTION_KEY,
    ...overrides,
  };
}

export async function query(connectionString, text) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    return [await client.query(text)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/**
 * For a process that lives a few seconds. It never repays V8's optimising compilers, which take two fifths of its CPU
 * time. The shared service and the installed packages run without these flags.
 */
export const SHORT_LIVED = ['--no-opt', '--wasm-tiering-budget=1000000000'];
