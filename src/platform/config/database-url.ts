const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;

export type SslMode = (typeof SSL_MODES)[number];

/** libpq's TLS parameters. The certificates and the key are paths of files. */
export interface DatabaseTls {
  mode: SslMode;
  rootCert?: string;
  crl?: string;
  cert?: string;
  key?: string;
  password?: string;
  negotiation: 'postgres' | 'direct';
}

export interface DatabaseAddress {
  /** Has no TLS parameters, since the driver would give them another meaning than libpq does. */
  url: string;
  tls: DatabaseTls;
}

/** Reads the TLS parameters from the URL, or else from libpq's variables, such as PGSSLMODE. */
export function parseDatabaseUrl(
  text: string,
  environment: Record<string, string | undefined>,
): DatabaseAddress {
  // Not `URL`, which refuses the empty host of a Unix socket's address.
  const [address = '', ...query] = text.split('?');
  const pairs = query.join('?').split('&');
  const isTls = (pair: string): boolean => pair.startsWith('ssl');
  const given = Object.fromEntries(new URLSearchParams(pairs.filter(isTls).join('&')));
  const read = (name: string): string | undefined =>
    given[name] || environment[`PG${name.toUpperCase()}`]?.trim() || undefined;

  const rootCert = read('sslrootcert');
  // A URL that names a certificate and no mode asks for a check, which `prefer` would drop on failure.
  const usual = given.sslrootcert || given.sslcert || rootCert === 'system' ? 'verify-full' : 'prefer';
  const mode = toMode(given.sslmode || modeOfSwitch(given.ssl) || read('sslmode') || usual);
  if (rootCert === 'system' && mode !== 'verify-full')
    throw new Error('sslrootcert=system needs sslmode=verify-full');
  const negotiation = read('sslnegotiation') === 'direct' ? 'direct' : 'postgres';
  const files = { rootCert, crl: read('sslcrl'), cert: read('sslcert'), key: read('sslkey') };

  const others = pairs.filter((pair) => pair && !isTls(pair));
  return {
    url: others.length > 0 ? `${address}?${others.join('&')}` : address,
    tls: { mode, ...files, password: given.sslpassword, negotiation },
  };
}

/** `ssl=true` is the spelling of JDBC and of Node's driver, and both check the server's certificate then. */
function modeOfSwitch(ssl: string | undefined): SslMode | undefined {
  if (ssl) return ssl === 'false' || ssl === '0' ? 'disable' : 'verify-full';
}

function toMode(text: string): SslMode {
  const mode = SSL_MODES.find((candidate) => candidate === text);
  if (mode) return mode;
  throw new Error(`sslmode, or PGSSLMODE, must be one of ${SSL_MODES.join(', ')}, not "${text}"`);
}
