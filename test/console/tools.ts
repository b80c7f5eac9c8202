import { describe, expect, it } from '@jest/globals';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  choose,
  combobox,
  expectFieldError,
  expectText,
  group,
  link,
  row,
  section,
  textbox,
  type Visit,
} from './browser.js';

const TOKEN = 'a-token-of-the-crm';

export function toolJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('HTTP tools', () => {
    it('marks placeholders, previews the request as it is typed, and tests it in place', async () => {
      const { open } = await newVisit();
      const crm = upstream.endpoint(() => ({ name: 'Ada' }));
      const page = await open('/tools/new');
      await textbox(page, 'URL').fill(`${crm.url}/contacts/{id}`);
      await expectText(page.locator('.placeholder-unknown'), '{id}');
      await button(page, 'Make it an argument').click();
      await expectText(page.locator('.placeholder-declared'), '{id}');

      await button(page, 'Add header').click();
      await textbox(group(page, 'Header 1'), 'Name').fill('Authorization');
      await textbox(group(page, 'Header 1'), 'Value').fill('Bearer {apiKey}');
      await button(page, 'Make it a variable').click();
      await group(page, 'Variable 1').getByLabel('Value').fill(TOKEN);
      await textbox(page, 'id').fill('a/b');
      await expectText(
        group(page, 'Request preview'),
        `GET ${crm.url}/contacts/a%2Fb Authorization: Bearer ***`,
      );
      expect(crm.requests).toEqual([]);

      const name = textbox(section(page, 'About'), 'Name');
      await button(page, 'Create tool').click();
      await expectFieldError(name, 'name');
      await name.fill('Fetch contact');
      await button(page, 'Create tool').click();
      await button(page, 'Delete Fetch contact').waitFor();

      // A later save leaves the stored secret alone.
      await textbox(section(page, 'About'), 'Description').fill('Look one up.');
      await button(page, 'Save and test').click();
      await expectText(page.getByRole('status', { name: 'Test result' }), '"name": "Ada"');
      expect(crm.requests).toMatchObject([
        { path: '/contacts/a%2Fb', headers: { authorization: `Bearer ${TOKEN}` } },
      ]);
      expect(await page.content()).not.toContain(TOKEN);
    });

    it("shows a template's fault before any save, and asks before losing changes", async () => {
      const { tenant, open } = await newVisit();
      const tool = await tenant.tool({ method: 'POST', url: upstream.endpoint().url, body: '{}' });
      const page = await open(`/tools/${tool.id}/settings`);
      await textbox(page, 'Body').fill('{"name": }');
      await expectFieldError(textbox(page, 'Body'), 'line 1');

      await link(page, 'Logs').click();
      await button(page, 'Stay').click();
      await expectText(textbox(page, 'Body'), '{"name": }');
      await link(page, 'Logs').click();
      await button(page, 'Leave').click();
      await page.waitForURL('**/logs');
      expect(await tenant.client.tools.get(tool.id)).toMatchObject({ body: '{}' });
    });

    it('keeps the filters in the address, and names three agents before counting', async () => {
      const { tenant, open } = await newVisit();
      const { url } = upstream.endpoint();
      const busy = await tenant.tool({ name: 'Busy tool', url });
      await tenant.tool({ name: 'Resting tool', url, status: 'PAUSED' });
      for (const name of ['A', 'B', 'C', 'D', 'E']) await tenant.agent([busy], { name });
      await tenant.client.tools.execute(busy.id);
      const page = await open('/tools');
      await expectText(row(page, 'Busy tool'), 'A, B, C +2');

      await choose(combobox(page, 'Status'), 'Paused');
      await page.waitForURL('**/tools?status=PAUSED');
      await page.reload();
      await link(page, 'Resting tool').waitFor();
      expect(await link(page, 'Busy tool').count()).toBe(0);

      await button(page, 'More filters').click();
      await page.getByLabel('Runs in 3 days, at least').fill('1');
      await expectText(page.getByRole('main'), 'No tools match');
      await button(page, 'Clear').click();
      await expectText(page.getByRole('main'), '2 tools');
    });

    it('previews an import, and imports only the chosen operations', async () => {
      const { tenant, open } = await newVisit();
      const operation = (summary: string) => ({ summary, responses: { 200: { description: 'Done' } } });
      const paths = { '/pets': { get: operation('List pets'), delete: operation('Remove pets') } };
      const document = {
        openapi: '3.1.0',
        info: { title: 'Pets', version: '1' },
        servers: [{ url: upstream.origin }],
        paths,
      };
      const page = await open('/tools/import');
      await textbox(page, 'Or the document itself').fill(JSON.stringify(document));
      await button(page, 'Preview').click();
      await row(page, 'DELETE /pets').getByRole('checkbox').uncheck();
      expect(await tenant.client.tools.list().all()).toEqual([]);

      await button(page, 'Import 1 tool').click();
      await page.waitForURL('**/tools');
      expect(await tenant.client.tools.list().all()).toMatchObject([
        { method: 'GET', url: `${upstream.origin}/pets` },
      ]);
    });

    it('adds a credential, and renames it without touching its secret', async () => {
      const { tenant, open } = await newVisit();
      const crm = upstream.endpoint();
      const page = await open('/settings/credentials');
      await button(page, 'New credential').click();
      await textbox(page, 'Name').fill('CRM');
      await combobox(page, 'Origins').fill(upstream.origin);
      await page.getByLabel('Token', { exact: true }).fill(TOKEN);
      await button(page, 'Save credential').click();
      await button(page, 'Edit CRM').click();
      await textbox(page, 'Name').fill('Sales');
      await button(page, 'Save credential').click();
      await button(page, 'Edit Sales').waitFor();

      const [credential] = await tenant.client.credentials.list().all();
      await tenant.run({ url: crm.url, credentialId: credential!.id });
      expect(crm.requests[0]!.headers.authorization).toBe(`Bearer ${TOKEN}`);
    });
  });
}
