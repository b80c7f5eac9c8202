import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PYTHON } from './python.js';

export interface TestPackage {
  name: string;
  version: string;
  /** By default one module, named after the package, that holds `VERSION`. */
  files?: Record<string, string>;
  requires?: string[];
  /** Published as source, with these files as they are, instead of as a wheel. */
  sourceOnly?: boolean;
}

const ZIP = `
import io, json, sys, zipfile
buffer = io.BytesIO()
with zipfile.ZipFile(buffer, "w") as archive:
    for name, content in json.load(sys.stdin.buffer).items():
        archive.writestr(name, content)
sys.stdout.buffer.write(buffer.getvalue())`;

/** A package index on loopback, which builds the tiny wheels that it serves. */
export class LoopbackIndex {
  readonly requests: string[] = [];
  private readonly files = new Map<string, { project: string; content: Buffer }>();
  private readonly server = createServer((request, response) => this.answer(request, response));

  /** `credentials`, as `user:password`, are then demanded of every request. */
  private constructor(private readonly credentials?: string) {}

  static async start(credentials?: string): Promise<LoopbackIndex> {
    const index = new LoopbackIndex(credentials);
    await once(index.server.listen(0, '127.0.0.1'), 'listening');
    return index;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get url(): string {
    const login = this.credentials?.split(':').map(encodeURIComponent).join(':');
    return `${this.origin.replace('//', login ? `//${login}@` : '//')}/simple/`;
  }

  /** Returns the file's URL. */
  publish(published: TestPackage): string {
    const stem = `${published.name.replaceAll('-', '_')}-${published.version}`;
    const file = published.sourceOnly ? `${stem}.zip` : `${stem}-py3-none-any.whl`;
    const input = JSON.stringify(published.sourceOnly ? published.files : wheelFiles(stem, published));
    const content = execFileSync(PYTHON, ['-I', '-S', '-c', ZIP], { input });
    this.files.set(file, { project: published.name.toLowerCase().replace(/[_.]/g, '-'), content });
    return `${this.origin}/files/${file}`;
  }

  async close(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  private answer({ url = '', headers }: IncomingMessage, response: ServerResponse): void {
    this.requests.push(url);
    const [, kind, name = ''] = url.split('/');
    const links = [...this.files].filter(([, { project }]) => project === name);
    if (this.credentials && headers.authorization !== `Basic ${btoa(this.credentials)}`) {
      response.writeHead(401).end();
    } else if (kind === 'files' && this.files.has(name)) {
      response.end(this.files.get(name)?.content);
    } else if (kind === 'simple' && links.length > 0) {
      const anchors = links.map(([file]) => `<a href="/files/${file}">${file}</a>`);
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<!DOCTYPE html>${anchors.join('')}`);
    } else {
      response.writeHead(404).end();
    }
  }
}

function wheelFiles(
  stem: string,
  { name, version, files, requires = [] }: TestPackage,
): Record<string, string> {
  const metadata = ['Metadata-Version: 2.1', `Name: ${name}`, `Version: ${version}`];
  const contents = {
    ...(files ?? { [`${name.replaceAll('-', '_')}.py`]: `VERSION = "${version}"\n` }),
    [`${stem}.dist-info/METADATA`]: [...metadata, ...requires.map((r) => `Requires-Dist: ${r}`), ''].join(
      '\n',
    ),
    [`${stem}.dist-info/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  };
  const record = `${stem}.dist-info/RECORD`;
  return { ...contents, [record]: [...Object.keys(contents), record].map((path) => `${path},,\n`).join('') };
}
