import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { file, pdf, png } from '../support/files.js';
import { Installation } from '../support/service.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  expectText,
  findViolations,
  goTo,
  group,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

async function attach(control: Locator, name: string, buffer: Buffer): Promise<void> {
  const [chooser] = await Promise.all([control.page().waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles({ name, mimeType: 'application/pdf', buffer });
}

async function downloaded(row: Locator): Promise<[string, Buffer]> {
  const [download] = await Promise.all([
    row.page().waitForEvent('download'),
    button(row, 'Download').click(),
  ]);
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

export function fileJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  it('tests a tool with an uploaded file, gives its result as a download, and sets a rate limit', async () => {
    const { tenant, open } = await newVisit();
    const [sent, result] = [pdf(), png()];
    const api = upstream.replying(200, { 'content-type': 'image/png' }, result);
    const { id } = await tenant.tool({
      method: 'PUT',
      url: api.url,
      body: '{doc}',
      arguments: [file('doc')],
    });
    const page = await open(`/tools/${id}/settings`);
    await attach(button(page, 'Upload doc'), 'a.pdf', sent);
    await expectText(section(page, 'Try it'), ', 3000 bytes]');
    await button(page, 'Test').click();
    expect(await downloaded(group(page, 'Output: file.png'))).toEqual(['file.png', result]);
    expect(api.requests[0]!.bytes).toEqual(sent);

    await page.getByLabel('Limit the rate of requests').check();
    await textbox(page, 'Requests').fill('3');
    await save(page);
    expect((await tenant.client.tools.get(id)).rateLimit).toEqual({ requests: 3, perSeconds: 1 });
    expect(await findViolations(page)).toEqual([]);
  });

  it('lets an approver open the file of a waiting call', async () => {
    const { tenant, open } = await newVisit();
    const bytes = pdf();
    const { id: doc } = await tenant.client.files.upload(new File([bytes], '<b>.pdf'));
    await tenant.run(
      { method: 'PUT', url: upstream.endpoint().url, body: '{doc}', arguments: [file('doc')], approval: {} },
      { doc },
    );
    const { key: apiKey } = await tenant.client.apiKeys.create({ name: 'A', role: 'APPROVER' });
    expect((await downloaded(group(await open('/approvals', { apiKey }), 'doc: <b>.pdf')))[1]).toEqual(bytes);
  });

  it("works under the public URL's path, and from the service's own root", async () => {
    const { service, open } = await newVisit();
    const installation = await Installation.create();
    try {
      const under = await installation.start({ TOOLYARD_PUBLIC_URL: 'https://example.com/team/tools/' });
      const tenant = await under.newTenant();
      const agent = await tenant.agent();
      const page = await open('/', { baseURL: under.url, apiKey: tenant.apiKey });
      const paths: string[] = [];
      page.on('request', (request) => paths.push(new URL(request.url()).pathname));
      await goTo(page, 'Logs');
      await page.goto(`/team/tools/agents/${agent.id}`);
      await expectText(page.getByRole('main'), `${under.url}/team/tools/public/v1/agents/${agent.id}/mcp`);
      await page.goto('/team/tools/docs');
      await page.getByText('Upload a file').waitFor();
      expect(paths.filter((path) => !path.startsWith('/team/tools/'))).toEqual([]);

      expect((await under.http().get('/team/tools/openapi.json')).body.servers[0].url).toBe('/team/tools');
      const ping = await tenant.http
        .post(`/team/tools/public/v1/agents/${agent.id}/mcp`)
        .set('origin', 'https://example.com')
        .send({ jsonrpc: '2.0', id: 1, method: 'ping' });
      expect([ping.status, (await service.http().get('/team/tools/health/live')).type]).toEqual([
        200,
        'text/html',
      ]);
    } finally {
      await installation.destroy();
    }
  });
}
