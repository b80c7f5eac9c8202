import { describe, expect, it } from '@jest/globals';
import type { Locator, Page } from 'playwright-core';
import { text } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  combobox,
  expectText,
  findViolations,
  group,
  link,
  row,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

const MARKUP = '<b id=injected>Be kind.</b>';

const changes = (page: Page): Locator => page.getByRole('table', { name: 'Changes' });

export function historyJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('history and activity', () => {
    it("shows a skill's changed lines, refuses a stale revert, and reverts once beside unsaved edits", async () => {
      const { tenant, open } = await newVisit();
      const { client } = tenant;
      const { id } = await client.skills.create({ name: 'returns', instructions: 'Greet.\nAsk why.' });
      await client.skills.update(id, { instructions: `Greet.\n${MARKUP}` });
      const page = await open(`/skills/${id}`);
      await textbox(page, 'Description').fill('Not saved yet');
      await link(page, 'History').click();

      await button(page, 'Created').click();
      await button(page, 'Revert…').click();
      await expectText(group(page, 'Revert').getByRole('alert'), 'instructions has changed again since');
      expect(await button(page, 'Revert').count()).toBe(0);

      await button(page, 'Changed instructions').click();
      await expectText(page.getByRole('deletion'), '- Ask why.');
      await expectText(page.getByRole('insertion'), `+ ${MARKUP}`);
      await button(page, 'Revert…').click();
      await expectText(group(page, 'Revert').getByRole('insertion'), '+ Ask why.');
      expect((await client.skills.get(id)).instructions).toContain(MARKUP);
      expect(await findViolations(page)).toEqual([]);
      await button(page, 'Revert').dblclick();
      await expectText(group(page, 'Revert'), 'Reverted, as a new change');

      await link(page, 'Edit').click();
      await expectText(textbox(page, 'Instructions'), 'Ask why.');
      await save(page);
      expect(await client.skills.get(id)).toMatchObject({
        description: 'Not saved yet',
        instructions: 'Greet.\nAsk why.',
      });
      expect(await client.changes.list({ resourceType: 'SKILL' }).all()).toHaveLength(4);
    });

    it("leaves a tool's page with its creation, and leads from its run to the tool as it was", async () => {
      const { tenant, open } = await newVisit();
      const { url } = upstream.endpoint();
      const { id: credentialId } = await tenant.client.credentials.create({
        name: 'Shop',
        type: 'BEARER',
        token: 'a-token-of-the-shop',
        origins: [upstream.origin],
      });
      const tool = await tenant.tool({
        name: 'Ping',
        url,
        credentialId,
        environment: [{ name: 'apiKey', value: 'a-key-of-the-shop' }],
      });
      const run = await tenant.client.tools.execute(tool.id, { arguments: {} });
      const page = await open(`/tools/${tool.id}/history`);
      await button(page, 'Created').click();
      await button(page, 'Revert…').click();
      await expectText(group(page, 'Revert'), 'Deletes the tool Ping');
      await button(page, 'Revert').click();
      await page.waitForURL('**/tools');

      await page.goto(`/logs/${run.id}`);
      await link(page, 'Tool as it was').click();
      for (const shown of [url, 'Shop', 'secret withheld'])
        await expectText(section(page, 'Definition'), shown);
      expect(await page.getByRole('main').innerText()).not.toContain('__SECRET');
      expect(await link(page, 'Ping').count()).toBe(0);
    });

    it('folds a large request into one row, reverts all of it, and shows a viewer only what it may read', async () => {
      const { tenant, open } = await newVisit();
      const { client } = tenant;
      await tenant.agent([], { name: 'Earlier' });
      await client.webhooks.create({ url: upstream.endpoint().url, events: ['run.failed'] });
      const { key } = await client.apiKeys.create({ name: 'Auditor', role: 'VIEWER' });
      const tools = Array.from({ length: 230 }, (_, index) => ({
        callName: `t${index}`,
        method: 'GET' as const,
        url: upstream.origin,
      }));
      await client.config.apply({ config: { tools } });

      const page = await open('/activity');
      await link(page, 'Earlier').waitFor();
      await link(page, '230 changes in one request').click();
      await row(page, 'Earlier').waitFor({ state: 'detached' });
      expect(await link(page, 'Created').count()).toBe(50);
      await button(page, 'Load older changes').click();
      await link(page, 'Created').nth(99).click();
      await button(page, 'Revert…').click();
      await page.getByLabel('All that the request changed').check();
      await expectText(group(page, 'Revert'), '230 tools deleted');
      await button(page, 'Revert all 230').click();
      await expectText(group(page, 'Revert'), 'Reverted, as a new change');
      expect(await client.tools.list().all()).toEqual([]);

      const viewer = await open('/activity', { apiKey: key });
      await link(viewer, 'Earlier').waitFor();
      expect(await changes(viewer).innerText()).not.toMatch(/Webhook|Auditor/);
      await combobox(viewer, 'Type').click();
      await viewer.getByRole('option', { name: 'Agent' }).waitFor();
      expect(await viewer.getByRole('option', { name: /Webhook|Key|Account/ }).count()).toBe(0);
      await viewer.getByRole('option', { name: 'Agent' }).click();
      await row(viewer, 'one request').first().waitFor({ state: 'detached' });
      await link(viewer, 'Created').click();
      await viewer.waitForURL(/\/activity\/\d+\?resourceType=AGENT$/);
      expect(await button(viewer, 'Revert…').isDisabled()).toBe(true);
    });

    it('brings back a webhook with a new secret, a credential without its own, and never a key', async () => {
      const { tenant, open } = await newVisit();
      const { client } = tenant;
      const credential = await client.credentials.create({
        name: 'Shop',
        type: 'BEARER',
        token: 'a-token-of-the-shop',
        origins: [upstream.origin],
      });
      const webhook = await client.webhooks.create({ url: upstream.endpoint().url, events: ['run.failed'] });
      await client.credentials.delete(credential.id);
      await client.webhooks.delete(webhook.id);
      await client.apiKeys.delete((await client.apiKeys.create({ name: 'Old', role: 'VIEWER' })).id);
      const page = await open('/activity');
      const dialog = page.getByRole('dialog');

      await link(page, 'Revoked').click();
      await expectText(dialog, 'A revoked key is never brought back');
      expect(await button(page, 'Revert…').count()).toBe(0);
      await button(dialog, 'Close').click();

      await link(row(page, 'Webhook'), 'Deleted').click();
      await button(page, 'Revert…').click();
      await button(page, 'Revert').click();
      await expectText(group(page, 'Its signing secret'), 'whsec_');
      await button(page, 'Done').click();
      await button(dialog, 'Close').click();

      await link(row(page, 'Shop'), 'Deleted').click();
      await button(page, 'Revert…').click();
      await expectText(group(page, 'Revert'), 'Credential "Shop" is left without a secret (token)');
      await button(page, 'Revert').click();
      await link(dialog, 'Shop').click();
      await expectText(row(page, 'Bearer token'), 'Secret missing');
      await button(page, 'Edit Shop').click();
      await page.getByPlaceholder('Type the secret').fill('another-token-of-the-shop');
      await button(page, 'Save credential').click();
      await page.getByText('Secret missing').waitFor({ state: 'detached' });
      await button(page, 'History of Shop').click();
      await button(page, 'Changed token').click();
      await expectText(dialog, 'A new secret was set');
    });

    it('asks for the secrets that a template and a parameter lack, and keeps them missing through other edits', async () => {
      const { tenant, open } = await newVisit();
      const { client } = tenant;
      const headers = [{ key: 'Authorization', value: 'Bearer __SECRET_WITHHELD__' }];
      await client.config.apply({
        config: {
          tools: [
            {
              callName: 'ping',
              method: 'GET',
              url: `${upstream.origin}/{shop}`,
              headers,
              arguments: [text('shop')],
            },
          ],
          agents: [{ name: 'Desk', connections: [{ tool: 'ping', parameters: { shop: { secret: true } } }] }],
        },
      });
      const [connection] = await client.connections.list().all();
      const page = await open(`/tools/${connection!.toolId}`);
      await expectText(row(page, 'Desk'), 'shop = a secret that is missing');
      await button(page, 'Edit ping on Desk').click();
      const input = page.getByPlaceholder('Missing. Type the secret');
      await input.fill('typed and taken back');
      await input.fill('');
      await page.getByRole('dialog').locator('[type=submit]').click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      expect((await client.connections.get(connection!.id)).parameters).toEqual({
        shop: { hasValue: false },
      });

      await link(page, 'Edit and test').click();
      await expectText(page.locator('form').first(), 'A secret is missing from the headers');
    });
  });
}
