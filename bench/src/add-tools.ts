import type { Server, Service } from './rig.js';

/** Fills the catalogue with tools that call the upstream. */
export async function addTools({ client }: Service, upstream: Server, count: number): Promise<void> {
  for (let from = 0; from < count; from += 1000) {
    const paths = Array.from(
      { length: Math.min(1000, count - from) },
      (_, index) => [`/things${count}/${from + index}`, { get: {} }] as const,
    );
    const document = JSON.stringify({
      openapi: '3.1.0',
      info: { title: `${count} ${from}` },
      paths: Object.fromEntries(paths),
    });
    await client.tools.import({ document, baseUrl: upstream.url });
  }
}
