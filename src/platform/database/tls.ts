import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { codeOf, messageOf } from '../../common/errors.js';
import type { DatabaseTls, SslMode } from '../config/database-url.js';
import { StartupError } from '../errors/errors.js';

/** The driver's `ssl` option, where `false` is a plain connection. */
export type Transport = ConnectionOptions | false;

const ANY_NAME = { checkServerIdentity: () => undefined };

/** The connections that each of libpq's modes tries, in order. */
const TRANSPORTS: Record<SslMode, (files: ConnectionOptions) => Transport[]> = {
  disable: () => [false],
  allow: (files) => [false, encrypted(files)],
  prefer: (files) => [encrypted(files), false],
  require: (files) => [encrypted(files)],
  'verify-ca': (files) => {
    // Anyone can get a certificate from a public authority, so trusting those for any name would prove nothing.
    if (!files.ca) throw new StartupError('DATABASE_URL: sslmode=verify-ca needs sslrootcert=<file>');
    return [encrypted(files)];
  },
  'verify-full': (files) => [files],
};

export function transportsOf(tls: DatabaseTls): Transport[] {
  if (tls.mode === 'disable') return TRANSPORTS.disable({});
  return TRANSPORTS[tls.mode]({
    ca: tls.rootCert === 'system' ? undefined : readPem('sslrootcert', tls.rootCert, 'root.crt'),
    crl: readPem('sslcrl', tls.crl, 'root.crl'),
    cert: readPem('sslcert', tls.cert, 'postgresql.crt'),
    key: readPem('sslkey', tls.key, 'postgresql.key'),
    passphrase: tls.password,
  });
}

/** As in libpq, the certificate is checked whenever there is a root certificate to check it against. */
function encrypted(files: ConnectionOptions): ConnectionOptions {
  return files.ca ? { ...files, ...ANY_NAME } : { ...files, rejectUnauthorized: false };
}

function readPem(parameter: string, named: string | undefined, usual: string): string | undefined {
  const file = named ?? findInHome(usual);
  try {
    return file && readFileSync(file, 'utf8');
  } catch (error) {
    throw new StartupError(`DATABASE_URL: ${parameter} cannot be read: ${messageOf(error)}`);
  }
}

function findInHome(name: string): string | undefined {
  try {
    const file = join(homedir(), '.postgresql', name);
    return existsSync(file) ? file : undefined;
  } catch {
    // A container may run as a user who has no home folder.
    return undefined;
  }
}

/** The driver gives this error no code. */
export function isTlsMissing(error: unknown): boolean {
  return messageOf(error) === 'The server does not support SSL connections';
}

/** What to do about a connection that failed over TLS, if TLS was the cause. */
export function adviseOnTls(error: unknown): string | undefined {
  const code = codeOf(error) ?? '';
  if (isTlsMissing(error))
    return 'Turn TLS on at the server, or set sslmode=disable if the network between the two is private';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return "Use a host name that is in the server's certificate, or set sslmode=verify-ca with sslrootcert=<file>";
  if (/^CERT_(?:HAS_EXPIRED|NOT_YET_VALID|REVOKED)$/.test(code))
    return "Renew the server's certificate, and check this machine's clock";
  if (/SELF_SIGNED|^UNABLE_TO_|^CERT_/.test(code))
    return "Set sslrootcert=<file> to the certificate of the authority that signed the server's. Without that file, sslmode=require encrypts but does not check the server";
  if (/^(?:EPROTO$|ERR_(?:SSL|OSSL|TLS)_)/.test(code))
    return 'Check sslcert, sslkey and sslpassword, and that the server offers TLS 1.2 or later';
}
