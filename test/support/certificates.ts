import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Identity {
  certificate: string;
  privateKey: string;
}

export function newPrivateKey(kind: 'P-256' | 'P-384' | 'P-521' | number = 'P-256'): string {
  const { privateKey } =
    typeof kind === 'number'
      ? generateKeyPairSync('rsa', { modulusLength: kind })
      : generateKeyPairSync('ec', { namedCurve: kind });
  return privateKey.export({ type: 'pkcs8', format: 'pem' }) as string;
}

/** A new key, and a certificate that is good for these names. Without an issuer it signs itself, and can be a CA. */
export function newIdentity(name: string, issuer?: Identity, names = 'IP:127.0.0.1,DNS:localhost'): Identity {
  const cwd = mkdtempSync(join(tmpdir(), 'toolyard-certificate-'));
  const privateKey = newPrivateKey();
  try {
    writeFileSync(join(cwd, 'key'), privateKey);
    const args = ['req', '-x509', '-key', 'key', '-days', '2', '-subj', `/CN=${name}`];
    args.push('-addext', `subjectAltName=${names}`);
    if (issuer) {
      writeFileSync(join(cwd, 'issuer'), issuer.certificate + issuer.privateKey);
      args.push('-CA', 'issuer', '-CAkey', 'issuer');
    }
    return {
      privateKey,
      certificate: execFileSync('openssl', args, { cwd, encoding: 'utf8', stdio: 'pipe' }),
    };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** A line of a key that is found in no other. */
export const lineOf = (privateKey: string): string => privateKey.split('\n')[2]!;
