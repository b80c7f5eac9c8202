import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';

const BEGIN = '-----BEGIN ';

export function readPrivateKey(pem: string): KeyObject | undefined {
  try {
    // With a passphrase given, OpenSSL never asks for one on the terminal.
    return createPrivateKey({ key: pem, passphrase: '' });
  } catch {
    return undefined;
  }
}

/** Gives none unless every block is a certificate. Certificates are read back, so a key among them would be shown. */
export function readCertificates(pem: string): X509Certificate[] | undefined {
  const blocks = pem.split(BEGIN).slice(1);
  if (blocks.length === 0 || !blocks.every((block) => block.startsWith('CERTIFICATE-----'))) return undefined;
  try {
    return blocks.map((block) => new X509Certificate(BEGIN + block));
  } catch {
    return undefined;
  }
}

/** Whether the key belongs to the first certificate of the chain. */
export function isKeyOf(chain: string, privateKey: string): boolean {
  const key = readPrivateKey(privateKey);
  return Boolean(key && readCertificates(chain)?.[0]?.checkPrivateKey(key));
}
