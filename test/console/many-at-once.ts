import { describe, expect, it } from '@jest/globals';
import type { Page } from 'playwright-core';
import { documentOf } from '../support/reimports.js';
import {
  button,
  choose,
  combobox,
  expectText,
  findViolations,
  group,
  link,
  row,
  section,
  textbox,
  type Visit,
} from './browser.js';

const url = 'https://api.example.com';
const checkbox = (page: Page, name: string) => page.getByRole('checkbox', { name, exact: true });

export function manyAtOnce(newVisit: () => Promise<Visit>): void {
  describe('many tools at once', () => {
    it('pauses, tags and connects the selected tools', async () => {
      const { tenant, open } = await newVisit();
      const { client } = tenant;
      const first = await tenant.tool({
        name: 'First',
        url,
        tags: ['old', 'own'],
        description: 'Looks up a contact.',
      });
      const second = await tenant.tool({ name: 'Second', url });
      await tenant.tool({ name: 'Third', url });
      await tenant.agent([first], { name: 'Support' });
      const page = await open('/tools');
      await checkbox(page, 'Select First').press('Space');
      await checkbox(page, 'Select Second').press('Space');
      await expectText(group(page, 'Selection'), '2 of 3 selected');
      expect(await findViolations(page)).toEqual([]);
      await button(page, 'Pause').press('Enter');
      await expectText(row(page, 'Second'), 'Paused');

      await button(page, 'Tag').click();
      await page.getByRole('dialog').getByLabel('Add tags').fill('new');
      await page.keyboard.press('Enter');
      await page.keyboard.press('Tab');
      await choose(combobox(page, 'Remove tags'), 'old');
      await page.getByRole('heading', { name: 'Tag 2 tools' }).click();
      await button(page, 'Save tags').click();
      await expectText(row(page, 'Second'), 'new');
      expect(await client.tools.list().all()).toMatchObject([
        { status: 'PAUSED', tags: ['own', 'new'] },
        { status: 'PAUSED', tags: ['new'] },
        { status: 'ACTIVE', tags: [] },
      ]);

      await button(page, 'Connect').click();
      await choose(combobox(page.getByRole('dialog'), 'Agent'), 'Support');
      await combobox(page, 'Access').selectOption('BY_SEARCH');
      expect(await findViolations(page)).toEqual([]);
      await button(page, 'Connect 1 tool').click();
      await expectText(row(page, 'Second'), 'Support');
      expect(await client.connections.list().all()).toMatchObject([
        { toolId: first.id, access: 'ALWAYS_ON' },
        { toolId: second.id, access: 'BY_SEARCH' },
      ]);
    });

    it('deletes only what the filter still shows, and first says who would lose a tool', async () => {
      const { tenant, open } = await newVisit();
      await tenant.tool({ name: 'Hidden', url });
      await tenant.agent([await tenant.tool({ name: 'Resting', url, status: 'PAUSED' })], {
        name: 'Support',
      });
      await tenant.tool({ name: 'Spared', url, status: 'PAUSED' });
      const page = await open('/tools');
      await checkbox(page, 'Select all').check();
      await checkbox(page, 'Select Spared').uncheck();
      await choose(combobox(page, 'Status'), 'Paused');
      await expectText(group(page, 'Selection'), '1 of 2 selected');

      await button(page, 'Delete').click();
      const dialog = page.getByRole('dialog', { name: 'Delete 1 tool?' });
      await button(dialog, 'Delete').click();
      await expectText(dialog.getByRole('alert'), 'Agent: Support');
      expect(await tenant.client.tools.list().all()).toHaveLength(3);
      await button(dialog, 'Detach and delete').click();
      await link(page, 'Resting').waitFor({ state: 'detached' });
      expect(await tenant.client.tools.list().all()).toMatchObject([{ name: 'Hidden' }, { name: 'Spared' }]);
      await checkbox(page, 'Select all').and(page.locator(':focus')).waitFor();

      await button(page, 'Clear').click();
      expect(await checkbox(page, 'Select Hidden').isChecked()).toBe(false);
    });

    it("shows both sides of an import's conflict, overwrites it, and connects the tools", async () => {
      const { tenant, open } = await newVisit();
      const { client } = tenant;
      const { tools } = await client.tools.import({
        document: documentOf(),
        bind: { owner: { value: 'ada' } },
      });
      const { id, body } = await client.tools.update(tools[0]!.id!, { description: 'Mine' });
      await tenant.agent([], { name: 'Support' });
      const page = await open('/tools/import');
      await textbox(page, 'Or the document itself').fill(documentOf({ summary: 'Theirs' }));
      await choose(combobox(page, 'Agent'), 'Support');
      await combobox(page, 'Access').selectOption('BY_SEARCH');
      await button(page, 'Preview').click();
      const conflict = group(section(page, 'Conflicts'), 'POST /notes/{id}: description');
      await expectText(group(conflict, 'In the tool (stays)'), 'Mine');
      await expectText(group(conflict, 'In the document'), 'Theirs');
      expect(await findViolations(page)).toEqual([]);

      await checkbox(page, "Take the document's side in these conflicts").check();
      await expectText(group(conflict, 'In the document (is taken)'), 'Theirs');
      await expectText(row(page, 'POST /notes/{id}'), 'Changed');
      expect(await client.tools.get(id)).toMatchObject({ description: 'Mine', agents: [] });
      await button(page, 'Import 1 tool').click();
      await page.waitForURL('**/tools');
      expect(await client.tools.get(id)).toMatchObject({ description: 'Theirs', body });
      expect(await client.connections.list().all()).toMatchObject([{ toolId: id, access: 'BY_SEARCH' }]);
    });
  });
}
