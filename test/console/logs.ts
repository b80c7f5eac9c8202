import { readFile } from 'node:fs/promises';
import { describe, expect, it } from '@jest/globals';
import { call } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import { button, choose, combobox, expectText, goTo, group, link, row, type Visit } from './browser.js';

const MARKUP = '<img src=x onerror=alert(1)><b id=injected>bold</b>';

export function logJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('logs', () => {
    it('filters runs, exports what is filtered, and opens one beside the list', async () => {
      const { tenant, open } = await newVisit();
      await tenant.run({ name: 'Works', url: upstream.endpoint().url });
      const failed = await tenant.run({ name: 'Fails', url: upstream.replying(422, {}, 'slot taken').url });
      const page = await open('/logs', { timezoneId: 'Asia/Tokyo' });
      await link(page, 'Works').waitFor();
      await choose(combobox(page, 'Status'), 'Error');
      await row(page, 'Works').waitFor({ state: 'detached' });

      const [download] = await Promise.all([
        page.waitForEvent('download'),
        button(page, 'Export CSV').click(),
      ]);
      const csv = await readFile(await download.path(), 'utf8');
      expect(csv).toContain(failed.id);
      expect(csv).not.toContain('Works');

      await link(page, 'Fails').click();
      await expectText(page.getByRole('dialog'), failed.id);
      await expectText(group(page, 'Output'), 'slot taken');
      await page.keyboard.press('Escape');
      await page.waitForURL('**/logs?status=ERROR');

      const minuteInTokyo = (offsetMs: number) =>
        new Date(Date.parse(failed.startedAt) + 9 * 3_600_000 + offsetMs).toISOString().slice(0, 16);
      await button(page, 'More filters').click();
      await page.getByLabel('Until').fill(minuteInTokyo(-60_000));
      await expectText(page.getByRole('main'), 'No runs match');
      await page.getByLabel('Until').fill(minuteInTokyo(0));
      await expectText(row(page, 'Fails'), 'HTTP error');
    });

    it('shows markup in a name, a message or a result as text', async () => {
      const { tenant, open } = await newVisit();
      const { url } = upstream.replying(200, { 'content-type': 'text/html' }, MARKUP);
      const tool = await tenant.tool({
        name: MARKUP,
        callName: 'page',
        description: MARKUP,
        tags: [MARKUP],
        url,
      });
      const agent = await tenant.agent([tool], { name: MARKUP });
      const session = await tenant.client.startSession({ agentId: agent.id });
      await session.userMessage(`Said ${MARKUP}`);
      await call(session, 'page');
      const page = await open(`/playground/${session.id}`);
      const expectInert = async () => expect(await page.locator('#injected, img[src=x]').count()).toBe(0);

      await expectText(page.getByRole('log'), `Said ${MARKUP}`);
      await expectText(group(page, 'Output'), MARKUP);
      await expectInert();
      await link(page, 'View run').click();
      await expectText(group(page.getByRole('dialog'), 'Output'), MARKUP);
      await expectInert();
      await link(page, 'Open tool').click();
      await expectText(page.getByRole('table', { name: 'Connections' }), MARKUP);
      await expectText(page.getByRole('heading', { level: 1 }), MARKUP);
      await expectInert();
      await goTo(page, 'Tools');
      await expectText(page.getByRole('table'), MARKUP);
      await expectInert();
    });
  });
}
