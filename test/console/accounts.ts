import { describe, expect, it } from '@jest/globals';
import { ADMIN_KEY } from '../support/service.js';
import { text } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  combobox,
  expectFieldError,
  expectText,
  findViolations,
  group,
  pressAnew,
  textbox,
  type Visit,
} from './browser.js';

export function accountJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('accounts', () => {
    it('leads an operator from a refused address to the allow list, and loses nothing on the way', async () => {
      const { service, open } = await newVisit();
      const { url, requests } = upstream.endpoint();
      const { id } = await service
        .client()
        .tools.create({ name: 'Local', method: 'GET', url: `${url}/{id}`, arguments: [text('id')] });
      const page = await open(`/tools/${id}/settings`, { apiKey: ADMIN_KEY });
      await textbox(page, 'id').fill('7');
      await button(page, 'Test').click();
      await button(page, `Allow 127.0.0.1:${upstream.port}`).click();
      await expectText(page.getByRole('dialog'), `127.0.0.1:${upstream.port}`);
      expect(await findViolations(page)).toEqual([]);
      await button(page, 'Save account').click();
      await page.getByText('Allowed. Try it again').waitFor();
      await pressAnew(button(page, 'Test'));
      await expectText(page.getByRole('status', { name: 'Test result' }), 'HTTP 200');
      expect(requests).toMatchObject([{ path: '/7' }]);
    });

    it('tells anyone else whom to ask, in a run and in an import too', async () => {
      const { service, open } = await newVisit();
      const tenant = await service.newTenant([]);
      const { url } = upstream.endpoint();
      const advice = `Ask an operator of this Toolyard to allow 127.0.0.1:${upstream.port}`;
      const page = await open(`/logs/${(await tenant.run({ url })).id}`, { apiKey: tenant.apiKey });
      await expectText(page.getByRole('dialog'), advice);
      await page.goto('/tools/import');
      await textbox(page, 'Document URL').fill(url);
      await button(page, 'Preview').click();
      await expectFieldError(textbox(page, 'Document URL'), advice);
    });

    it('creates an account, shows its key until the person is done, and checks its allow list', async () => {
      const { service, open } = await newVisit();
      const page = await open('/settings/accounts', { apiKey: ADMIN_KEY });
      await button(page, 'New account').click();
      await textbox(page, 'Name').fill('Logistics');
      await combobox(page, 'Allowed private addresses').fill('http://crm.internal');
      await button(page, 'Create account').click();
      await expectFieldError(
        combobox(page, 'Allowed private addresses'),
        'is not a host, host:port or CIDR range',
      );
      await combobox(page, 'Allowed private addresses').press('Backspace');
      await combobox(page, 'Allowed private addresses').fill('crm.internal');
      await button(page, 'Create account').click();
      const key = group(page, 'Its first admin key').locator('pre');
      await key.waitFor();
      await page.keyboard.press('Escape');
      await button(page, 'Stay').click();
      const { account } = (await service.client(await key.innerText()).me.get()).data;
      expect(await service.client().accounts.get(account.id)).toMatchObject({
        name: 'Logistics',
        egressAllow: ['crm.internal'],
      });
    });

    it("says what stops with the command line's key", async () => {
      const { tenant, open } = await newVisit();
      await tenant.client.apiKeys.create({ name: 'Local command line', role: 'ADMIN' });
      const page = await open('/settings');
      await button(page, 'Revoke Local command line').click();
      await expectText(page.getByRole('dialog'), 'the toolyard command, which will be refused');
    });
  });
}
