import { describe, expect, it } from '@jest/globals';
import { newIdentity } from '../support/certificates.js';
import { useTlsServers } from '../support/tls-server.js';
import { button, expectFieldError, findViolations, textbox, type Visit } from './browser.js';

export function credentialJourneys(newVisit: () => Promise<Visit>): void {
  describe('credentials', () => {
    const startTlsServer = useTlsServers();

    it('saves a signing key and a client certificate, and shows a bad key at its field', async () => {
      const { tenant, open } = await newVisit();
      const [host, ada] = [newIdentity('host'), newIdentity('ada')];
      const { origin, clients } = await startTlsServer(host, ada);
      const page = await open('/settings/credentials');
      await button(page, 'New credential').first().click();
      const dialog = page.getByRole('dialog');
      await dialog.getByLabel(/^Name/).fill('Bank');
      expect(await textbox(dialog, 'Client certificate').count()).toBe(0);
      await dialog.getByLabel('Type', { exact: true }).selectOption('OAUTH2');
      await dialog.getByPlaceholder('https://api.example.com', { exact: true }).fill(origin);
      await page.keyboard.press('Enter');
      await dialog.getByText('Other grants and parameters').click();
      await dialog.getByText('Private CA or client certificate').click();
      const typed = {
        'Token URL': origin,
        'Client id': 'me',
        'Token parameters': 'audience=a=b',
        'Signing key': ada.privateKey,
        'CA certificate': host.certificate,
        'Client certificate': ada.certificate,
        'Client key': host.privateKey,
      };
      for (const [label, value] of Object.entries(typed)) await textbox(dialog, label).fill(value);
      await button(dialog, 'Save credential').click();
      await expectFieldError(textbox(dialog, 'Client key'), 'is not the key of');
      expect(await findViolations(page)).toEqual([]);
      await textbox(dialog, 'Client key').fill(ada.privateKey);
      await button(dialog, 'Save credential').click();
      await dialog.waitFor({ state: 'hidden' });

      const [saved] = await tenant.client.credentials.list().all();
      expect(saved).toMatchObject({ hasPrivateKey: true, tokenParameters: { audience: 'a=b' } });
      await tenant.run({ url: origin, credentialId: saved!.id });
      expect(clients).toEqual(['ada', 'ada']);
      // No empty client secret was stored, which a later change would ask for again.
      await tenant.client.credentials.update(saved!.id, {
        claims: { sub: 'ada' },
        privateKey: ada.privateKey,
        tls: ada,
      });
    });
  });
}
