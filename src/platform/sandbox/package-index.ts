import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import ipaddr from 'ipaddr.js';
import type { PipSettings } from './interpreter.js';

/** Where pip may go, and what of that must stay out of a tenant's sight. */
export class PackageIndex {
  private readonly indexUrls: string[];
  private readonly configured: URL[];

  constructor(
    private readonly pip: PipSettings,
    indexUrl: string | undefined,
  ) {
    this.indexUrls = indexUrl ? [indexUrl] : pip.indexUrls;
    const urls = [...this.indexUrls, ...pip.fileUrls, pip.proxy ?? ''];
    this.configured = urls.filter((url) => URL.canParse(url)).map((url) => new URL(url));
  }

  get pipArguments(): string[] {
    const { cert, proxy, trustedHosts } = this.pip;
    // The operator chose a plain-HTTP index, which pip would otherwise skip.
    const plain = this.configured.filter((url) => url.protocol === 'http:').map((url) => url.host);
    return [
      ...this.indexUrls.map((url, index) => `--${index === 0 ? '' : 'extra-'}index-url=${url}`),
      ...[...trustedHosts, ...plain].map((host) => `--trusted-host=${host}`),
      ...(cert ? [`--cert=${cert}`] : []),
      ...(proxy ? [`--proxy=${proxy}`] : []),
    ];
  }

  /** An index may keep its files on any public host. A package's metadata must not steer pip to a private one. */
  async dial(host: string, port: number): Promise<Socket> {
    const isConfigured = this.configured.some((url) => hostOf(url) === host && portOf(url) === port);
    const socket = connect(port, isConfigured ? host : await publicAddress(host));
    await once(socket, 'connect');
    return socket;
  }

  redact(text: string): string {
    // Without a password, the user name is the token.
    const secrets = this.configured.map((url) => url.password || url.username).filter(Boolean);
    return secrets
      .flatMap((secret) => [secret, unescape(secret)])
      .reduce((rest, secret) => rest.replaceAll(secret, '****'), text.replace(/(?<=:\/\/)[^\s/]*@/g, ''));
  }
}

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');
const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

async function publicAddress(host: string): Promise<string> {
  const { address } = await lookup(host);
  if (ipaddr.process(address).range() === 'unicast') return address;
  const message = `Installs can reach only the package index and public addresses, not ${host}`;
  throw Object.assign(new Error(message), { code: 'egress_blocked' });
}
