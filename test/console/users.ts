import { afterEach, describe, expect, it } from '@jest/globals';
import type { Page } from 'playwright-core';
import { OAUTH_CLIENT, startOAuthServer } from '../support/oauth-server.js';
import { POSTGRES, type Service } from '../support/service.js';
import { call } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  expectText,
  findViolations,
  goTo,
  link,
  pressAnew,
  row,
  section,
  textbox,
  type Visit,
} from './browser.js';

// It has each kind of character that an address could lose.
const ODD_ID = 'auth0|a/b%2F ?#<i>é';

export function userJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('users', () => {
    let oauth: Awaited<ReturnType<typeof startOAuthServer>> | undefined;
    let replica: Service | undefined;
    afterEach(async () => {
      oauth?.stop();
      await replica?.stop();
      oauth = replica = undefined;
    });

    async function given() {
      const visit = await newVisit();
      const provider = (oauth = await startOAuthServer(3600, [visit.service.url]));
      const api = upstream.endpoint(
        async ({ headers }, response) =>
          (await provider.accountOf(headers.authorization)) ?? response.writeHead(401).end(),
      );
      /** In a browser of that person's own. */
      const consent = async (url: string, account: string, answer = 'Allow') => {
        const page = await visit.open(url, { apiKey: null, otherOrigins: [provider.issuer] });
        await textbox(page, 'Account').fill(account);
        await button(page, answer).click();
        await page.waitForURL('**/oauth/callback?*');
        return page;
      };
      const addCredential = async (perUser: boolean) =>
        (
          await visit.tenant.client.credentials.create({
            name: 'Shop',
            perUser,
            origins: [upstream.origin],
            ...provider.signInFields,
          })
        ).id;
      return { ...visit, provider, api, consent, addCredential };
    }
    const codeOn = async (page: Page) => (await page.locator('code').textContent())!;
    const linkOn = async (page: Page) => (await link(page, 'Open the consent page').getAttribute('href'))!;

    it('refuses, consents, ignores a forwarded link, rotates once for many calls, and revokes', async () => {
      const { tenant, service, provider, api, consent, addCredential } = await given();
      const { client } = tenant;
      const credentialId = await addCredential(true);
      const tool = await tenant.tool({ name: 'me', url: api.url, credentialId });
      const { id: agentId } = await tenant.agent([tool]);
      const [ada, eve] = [
        await client.startSession({ agentId, userId: 'ada' }),
        await client.startSession({ agentId, userId: 'eve' }),
      ];
      const run = async (session: typeof ada) => (await call(session, 'me')).run;

      const own = (await run(ada)).error!.connectUrl!;
      const refused = await consent(own, 'ada', 'Deny');
      await expectText(refused.getByRole('main'), 'You did not give access');
      await expectText(refused.locator('q'), '<b>No</b> thanks');
      expect(await findViolations(refused)).toEqual([]);

      // Eve sends her link to Ada, who consents and keeps the code. It works for neither.
      const forwarded = await consent((await run(eve)).error!.connectUrl!, 'ada');
      await expectText(forwarded.getByRole('main'), 'Give it to nobody else');
      expect(await findViolations(forwarded)).toEqual([]);
      await expect(client.users.confirm('ada', { code: await codeOn(forwarded) })).rejects.toMatchObject({
        status: 400,
      });
      expect([(await run(eve)).error?.code, api.requests]).toEqual(['consent_required', []]);

      const consented = await consent(own, 'ada');
      await call(ada, 'confirm_sign_in', { code: await codeOn(consented) });
      await consented.reload();
      await expectText(consented.getByRole('heading'), 'This link has been used');
      expect((await run(ada)).output).toBe('ada');

      if (POSTGRES) replica = await service.installation.start();
      const clients = [client, (replica ?? service).client(tenant.apiKey)];
      const lastToken = () => api.requests.at(-1)!.headers.authorization;
      // The provider ends the grant if a refresh token is used twice, so the second round shows that none was.
      for (const round of [1, 2]) {
        await provider.revoke(lastToken());
        const runs = await Promise.all(
          Array.from({ length: 12 }, (_, index) =>
            clients[index % 2]!.tools.execute(tool.id, { userId: 'ada' }),
          ),
        );
        expect(runs.map(({ output }) => output)).toEqual(Array(12).fill('ada'));
        expect(provider.grants.filter((type) => type === 'refresh_token')).toHaveLength(round);
      }

      await client.users.deleteGrant('ada', credentialId);
      expect([await provider.isValid(lastToken()), (await run(ada)).error?.code]).toEqual([
        false,
        'consent_required',
      ]);
    });

    it('makes a credential for each user, connects one, asks before it loses their grant, and erases them', async () => {
      const { tenant, open, provider, api, consent } = await given();
      const page = await open('/settings/credentials');
      const dialog = page.getByRole('dialog');
      await button(page, 'New credential').first().click();
      await dialog.getByLabel(/^Name/).fill('Shop');
      await dialog.getByLabel('Type', { exact: true }).selectOption('OAUTH2');
      await dialog.getByPlaceholder('https://api.example.com', { exact: true }).fill(upstream.origin);
      await page.keyboard.press('Enter');
      await dialog.getByLabel('Refresh token').fill('typed before the box was ticked');
      await dialog.getByLabel('Each user signs in').check();
      await textbox(dialog, 'Token URL').fill(provider.tokenUrl);
      await textbox(dialog, 'Client id').fill(OAUTH_CLIENT.clientId);
      await dialog.getByLabel('Client secret').fill(OAUTH_CLIENT.clientSecret);
      await dialog.getByLabel('Scopes').first().fill('openid');
      await page.keyboard.press('Enter');
      await textbox(dialog, 'Authorization URL').fill(provider.signInFields.authorizationUrl);
      await button(dialog, 'Save credential').click();
      await expectText(row(page, 'Shop'), 'for each user');
      const [credential] = await tenant.client.credentials.list().all();
      const tool = await tenant.tool({ name: 'Me', url: api.url, credentialId: credential!.id });

      await page.goto(`/tools/${tool.id}/settings`);
      await textbox(page, 'User id').fill(ODD_ID);
      await button(page, 'Connect an account').click();
      await button(dialog, 'Make a link').click();
      const code = await codeOn(await consent(await linkOn(page), 'ada'));
      await textbox(dialog, 'Code').fill('wrong');
      await button(dialog, 'Confirm').click();
      await expectText(dialog.getByRole('alert'), 'is wrong');
      expect(await findViolations(page)).toEqual([]);
      await textbox(dialog, 'Code').fill(code);
      await button(dialog, 'Confirm').click();
      await dialog.waitFor({ state: 'hidden' });
      await button(page, 'Test').click();
      await expectText(page.getByRole('status', { name: 'Test result' }), 'ada');

      await goTo(page, 'Users');
      await link(page, ODD_ID).click();
      await expectText(section(page, 'Grants'), 'Shop');
      await expectText(section(page, 'Recent runs'), 'Me');
      const address = page.url();

      await page.goto('/settings/credentials');
      await button(page, 'Edit Shop').click();
      await textbox(dialog, 'Token URL').fill(`${provider.tokenUrl}/elsewhere`);
      await dialog.getByLabel('Client secret').fill('another');
      await button(dialog, 'Save credential').click();
      await expectText(dialog.getByRole('alert'), '1 user');
      await dialog.getByLabel('Force this change').check();
      await pressAnew(button(dialog, 'Save credential'));
      await dialog.waitFor({ state: 'hidden' });

      await page.goto(address);
      await expectText(section(page, 'Grants'), 'None yet');
      await button(page, `Erase ${ODD_ID}`).click();
      await button(dialog, 'Erase').click();
      await page.getByText('No users yet').waitFor();
      await goTo(page, 'Logs');
      await link(page, 'Me').click();
      await expectText(dialog, 'Its user was erased');
    });

    it("takes an erased user's conversation off a screen that is open", async () => {
      const { tenant, open } = await newVisit();
      const session = await tenant.client.startSession({ agentId: (await tenant.agent()).id, userId: 'ada' });
      await session.userMessage('My address is 1 Main Street');
      const page = await open(`/sessions/${session.id}`);
      await expectText(page.getByRole('log'), 'Main Street');
      await tenant.client.users.erase('ada');
      await page.getByText('It may have been deleted').waitFor();
      expect(await page.getByText('Main Street').count()).toBe(0);
    });

    it('signs a shared credential in', async () => {
      const { tenant, open, api, consent, addCredential } = await given();
      const credentialId = await addCredential(false);
      const page = await open('/settings/credentials');
      await button(page, 'Connect Shop').click();
      await button(page, 'Make a link').click();
      await textbox(page, 'Code').fill(await codeOn(await consent(await linkOn(page), 'office')));
      await button(page, 'Confirm').click();
      await page.getByRole('dialog').waitFor({ state: 'hidden' });
      expect((await tenant.run({ url: api.url, credentialId })).output).toBe('office');
    });

    it('stores a fixed token for a user, and starts a session as them', async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.client.credentials.create({
        name: 'CRM',
        type: 'BEARER',
        perUser: true,
        origins: [upstream.origin],
      });
      const api = upstream.endpoint();
      await tenant.agent([await tenant.tool({ name: 'me', url: api.url, credentialId: id })]);
      const page = await open('/users');
      await button(page, 'Connect an account').click();
      await textbox(page, 'User id').fill('mistyped');
      await page.getByLabel('Token', { exact: true }).fill('token-of-u1');
      await textbox(page, 'User id').clear();
      await textbox(page, 'User id').fill('u1');
      await button(page, 'Save grant').click();
      await expectText(row(page, 'u1'), 'CRM');

      await goTo(page, 'Playground');
      await textbox(page, 'User id').fill('u1');
      await button(page, 'Start session').click();
      await link(page, 'u1').waitFor();
      await call(tenant.client.session(page.url().split('/').at(-1)!), 'me');
      expect(api.requests).toMatchObject([{ headers: { authorization: 'Bearer token-of-u1' } }]);
    });
  });
}
