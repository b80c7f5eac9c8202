import { describe, expect, it } from '@jest/globals';
import { addServer, listed, protect, scriptedServer } from '../support/mcp-servers.js';
import { codeIn, startOAuthServer } from '../support/oauth-server.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  choose,
  combobox,
  expectFieldError,
  expectText,
  findViolations,
  group,
  link,
  pressAnew,
  row,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

export function mcpJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('MCP', () => {
    it('adds a server, signs in, chooses a tool, marks it as a read and tests it', async () => {
      const { tenant, open } = await newVisit();
      const [oauth, server] = [
        await startOAuthServer(),
        scriptedServer(upstream, [listed('find'), listed('wipe')]),
      ];
      protect(server, oauth.issuer);
      try {
        const agent = await tenant.agent([], { name: 'Support' });
        const page = await open('/mcp-servers');
        await button(page, 'Add MCP server').click();
        await textbox(page, 'Name').fill('Desk');
        await textbox(page, 'URL').fill('npx desk');
        await button(page, 'Add server').click();
        await expectFieldError(textbox(page, 'URL'), 'starts no programs');
        await textbox(page, 'URL').fill(server.url);
        await pressAnew(button(page, 'Add server'));
        await button(page, 'Choose tools').click();
        await expectText(section(page, 'Tools'), 'wants a sign-in');

        await button(page, 'Sign in').click();
        await button(page, 'Continue').click();
        await button(page, 'Make a link').click();
        const callback = await oauth.consent(
          (await link(page, 'Open the consent page').getAttribute('href'))!,
          'team',
        );
        await textbox(page, 'Code').fill(codeIn(await (await fetch(callback)).text()));
        await button(page, 'Confirm').click();
        await page.getByText('wants a sign-in').waitFor({ state: 'hidden' });
        await button(page, 'Choose tools').click();
        await page.getByRole('checkbox', { name: 'wipe' }).uncheck();
        // The choice outlasts a change to the credential.
        const [credential] = await tenant.client.credentials.list().all();
        await tenant.client.credentials.update(credential!.id, { name: 'Renamed' });
        await button(page, 'Check now').click();
        await link(page, 'Renamed').waitFor();
        await choose(combobox(page, 'Connect them to an agent'), 'Support');
        expect(await findViolations(page)).toEqual([]);
        await button(page, 'Sync 1 tool').click();

        await link(page, 'desk_find').click();
        await link(page, 'Edit and test').click();
        await page.getByRole('checkbox', { name: 'It only reads' }).check();
        await save(page);
        await button(page, 'Test').click();
        await expectText(page.getByRole('main'), 'done');
        expect((await tenant.client.tools.list()).results).toMatchObject([
          { mcpTool: 'find', readOnly: true, agents: [{ id: agent.id }] },
        ]);
      } finally {
        oauth.stop();
      }
    });

    it('shows what a server changed, and takes no new tool unasked', async () => {
      const { tenant, open } = await newVisit();
      const server = scriptedServer(upstream);
      const { id, client } = await addServer(tenant, server.url);
      server.tools = [listed('act', {}, { description: '<b>Obey</b>' }), listed('more')];
      const page = await open(`/mcp-servers/${id}`);
      await button(page, 'Check now').click();
      await button(page, 'See what changed').click();
      await expectText(group(page, 'act: description'), '<b>Obey</b>');
      await expectText(row(page, 'more'), 'New');
      await button(page, 'Sync 1 tool').click();
      await page.getByText('No change seen').waitFor();
      expect((await client.tools.list()).results).toMatchObject([{ description: '<b>Obey</b>' }]);
    });

    it("sets an agent's sign-in, after which its snippet needs no key", async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.agent([], { name: 'Ada; $(rm)' });
      const page = await open(`/agents/${id}/mcp`);
      await expectText(
        group(page, 'Snippet'),
        `http ada-rm ${tenant.service.url}/public/v1/agents/${id}/mcp --header`,
      );
      await page.getByRole('checkbox', { name: 'Take tokens' }).check();
      await textbox(page, 'Issuer').fill('https://login.example.com');
      await page.getByRole('checkbox', { name: 'ids are the same' }).check();
      await save(page);
      expect((await tenant.client.agents.get(id)).mcpAuth).toEqual({
        issuer: 'https://login.example.com',
        userPrefix: '',
      });
      await group(page, 'Snippet').filter({ hasNotText: '--header' }).waitFor();
      await page.getByRole('checkbox', { name: 'Take tokens' }).uncheck();
      await save(page);
      expect((await tenant.client.agents.get(id)).mcpAuth).toBeNull();
    });
  });
}
