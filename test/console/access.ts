import { describe, expect, it } from '@jest/globals';
import type { Upstream } from '../support/upstream.js';
import { button, combobox, expectText, goTo, group, link, row, textbox, type Visit } from './browser.js';

export function accessJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('keys and roles', () => {
    it('signs in by keyboard, says why a key is refused, and forgets the key on signing out', async () => {
      const { tenant, open } = await newVisit();
      const runner = await tenant.client.apiKeys.create({ name: 'Host', role: 'RUNNER' });
      const page = await open('/skills', { apiKey: null });
      const signIn = async (key: string) => {
        await page.getByLabel('API key').fill(key);
        await page.keyboard.press('Enter');
      };

      await signIn('not-a-key');
      await expectText(page.getByRole('alert'), 'This key is unknown');
      await signIn(runner.key);
      await expectText(page.getByRole('alert'), 'A Runner key runs agents, but cannot read the catalogue');
      await signIn(tenant.apiKey);
      await expectText(page.getByRole('main'), 'No skills yet');

      await page.reload();
      await button(page, 'Sign out').click();
      await page.getByLabel('API key').waitFor();
      expect(
        await page.evaluate(
          'sessionStorage.getItem("toolyard.apiKey") ?? localStorage.getItem("toolyard.apiKey")',
        ),
      ).toBeNull();
    });

    it('takes a key out of the address, issues another, and signs that one out once it is revoked', async () => {
      const { open } = await newVisit();
      const admin = await open('/settings');
      await button(admin, 'New key').click();
      expect(admin.url()).not.toContain('key=');
      await textbox(admin, 'Name').fill('Ada');
      await combobox(admin, 'Role').selectOption('EDITOR');
      await button(admin, 'Create key').click();
      const apiKey = await group(admin, 'Your new key').locator('pre').innerText();
      await button(admin, 'Done').click();

      const editor = await open('/settings', { apiKey });
      await expectText(editor.getByRole('note'), 'Editor keys cannot see or manage API keys');
      await button(admin, 'Revoke Ada').click();
      await button(admin, 'Revoke').click();
      await row(admin, 'Ada').waitFor({ state: 'detached' });
      await link(editor, 'Skills').click();
      await expectText(editor.getByRole('alert'), 'Your key has been revoked');
    });

    it("disables a viewer's controls, and gives the reason", async () => {
      const { tenant, open } = await newVisit();
      await tenant.agent([await tenant.tool({ name: 'Ping', url: upstream.endpoint().url })], {
        name: 'Desk',
      });
      const { key } = await tenant.client.apiKeys.create({ name: 'Auditor', role: 'VIEWER' });
      const page = await open('/tools', { apiKey: key });

      expect(await button(page, 'New HTTP tool').isDisabled()).toBe(true);
      await button(page, 'New HTTP tool').focus();
      await page.keyboard.press('Shift+Tab');
      await expectText(page.getByRole('tooltip').first(), 'Viewer keys cannot change or run anything');

      await link(page, 'Ping').click();
      for (const name of ['Delete Ping', 'Connect an agent', 'Disconnect Ping from Desk']) {
        expect(await button(page, name).isDisabled()).toBe(true);
      }
      await link(page, 'Edit and test').click();
      for (const control of [textbox(page, 'Name'), button(page, 'Save changes'), button(page, 'Test')]) {
        expect(await control.isDisabled()).toBe(true);
      }
      expect(await textbox(page, 'URL').getAttribute('aria-readonly')).toBe('true');

      await goTo(page, 'Playground');
      await expectText(page.getByRole('note'), 'Viewer keys cannot start or read sessions');
      expect(await button(page, 'Start session').isDisabled()).toBe(true);
    });
  });
}
