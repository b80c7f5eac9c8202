import { gunzipSync } from 'node:zlib';
import { Cipher } from '../../src/platform/secrets/cipher.js';
import { ENCRYPTION_KEY, type Installation } from './service.js';

/** Every row of every table, with all that is encrypted or compressed in it opened. For the embedded database, stop the service first. */
export async function readPlainText(installation: Installation): Promise<string> {
  const tables = await installation.sql(
    `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`,
  );
  const rows = await installation.sql(
    tables
      .map(
        ({ tablename }) =>
          `SELECT '${tablename}' AS name, row_to_json(each) AS row FROM ${tablename} AS each`,
      )
      .join(' UNION ALL '),
  );
  const { data_key: sealed } = rows.find(({ name }) => name === 'installation')!.row as Record<
    string,
    string
  >;
  const cipher = new Cipher(
    Buffer.from(new Cipher(Buffer.from(ENCRYPTION_KEY, 'base64')).open<string>(sealed!), 'base64'),
  );
  const open = (value: unknown): string => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    try {
      const plain = cipher
        .openBytes(text.startsWith('\\x') ? Buffer.from(text.slice(2), 'hex') : Buffer.from(text, 'base64'))
        .toString();
      return plain.replace(/"gzipped":"([^"]*)"/, (_, packed) =>
        gunzipSync(Buffer.from(packed, 'base64')).toString(),
      );
    } catch {
      return text;
    }
  };
  return rows
    .map(
      ({ name, row }) =>
        `${name}: ${Object.values(row as object)
          .map(open)
          .join(' ')}`,
    )
    .join('\n');
}
