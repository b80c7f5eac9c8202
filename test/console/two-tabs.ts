import { describe, expect, it } from '@jest/globals';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  choose,
  combobox,
  expectText,
  findViolations,
  group,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

export function twoTabs(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('a form and a newer edit', () => {
    it('keeps both where they touch different fields, and sends only what was changed', async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.tool({ name: 'Ping', url: upstream.endpoint().url });
      const page = await open(`/tools/${id}/settings`);
      await textbox(section(page, 'About'), 'Description').fill('Mine');
      await tenant.client.tools.update(id, { timeoutMs: 1234, headers: [{ key: 'X-Theirs', value: '1' }] });
      const first = page.waitForRequest((request) => request.method() === 'PUT');
      await save(page);
      expect((await first).postDataJSON()).toEqual({ description: 'Mine', revision: 1 });
      expect(await tenant.client.tools.get(id)).toMatchObject({
        description: 'Mine',
        timeoutMs: 1234,
        headers: [{ key: 'X-Theirs' }],
      });
      await page.getByText('Someone else has changed the timeout, headers').waitFor();
      expect(await page.getByLabel('Timeout (ms)').inputValue()).toBe('1234');
    });

    it('shows both sides of a clash, saves nothing until each is decided, and keeps the draft', async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.client.skills.create({ name: 'kit' });
      const page = await open(`/skills/${id}`);
      await textbox(page, 'Description').fill('My words');
      await textbox(page, 'Instructions').fill('My rules');
      await textbox(page, 'Name').fill('box');
      await tenant.client.skills.update(id, { description: 'Their words', instructions: 'Their rules' });
      await button(page, 'Save changes').click();

      const clash = group(page, 'Clash: Description');
      await expectText(group(clash, 'Yours'), 'My words');
      await expectText(group(clash, 'Theirs'), 'Their words');
      expect(await findViolations(page)).toEqual([]);
      await textbox(page, 'Name').press('Enter');
      expect(await textbox(page, 'Description').inputValue()).toBe('My words');
      await button(clash, 'Keep yours').click();
      expect(await button(page, 'Save changes').isDisabled()).toBe(true);
      expect(await tenant.client.skills.get(id)).toMatchObject({ name: 'kit', description: 'Their words' });

      await button(group(page, 'Clash: Instructions'), 'Take theirs').click();
      await save(page);
      expect(await tenant.client.skills.get(id)).toMatchObject({
        name: 'box',
        description: 'My words',
        instructions: 'Their rules',
      });
    });

    it("keeps a colleague's secret on an agent, and never shows a typed one in a clash", async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.agent();
      const page = await open(`/agents/${id}/settings`);
      for (const [index, name] of ['MY_TOKEN', 'OUR_TOKEN'].entries()) {
        await button(page, 'Add variable').click();
        await textbox(group(page, `Variable ${index + 1}`), 'Name').fill(name);
        await group(page, `Variable ${index + 1}`)
          .getByLabel('Value')
          .fill('typed-secret');
      }
      await tenant.client.agents.update(id, {
        environment: ['THEIR_TOKEN', 'OUR_TOKEN'].map((name) => ({ name, value: 'their-secret' })),
      });
      await button(page, 'Save changes').click();
      const clash = group(page, 'Clash: Environment › OUR_TOKEN');
      expect(await clash.innerText()).not.toContain('typed-secret');
      await button(clash, 'Take theirs').click();
      await save(page);
      expect((await tenant.client.agents.get(id)).environment).toEqual(
        ['THEIR_TOKEN', 'OUR_TOKEN', 'MY_TOKEN'].map((name) => ({ name, secret: true, hasValue: true })),
      );
    });

    it("keeps a colleague's edits to a skill's connections, and to a credential in a dialog", async () => {
      const { tenant, open } = await newVisit();
      const { client } = tenant;
      const [support, sales] = [
        await tenant.agent([], { name: 'Support' }),
        await tenant.agent([], { name: 'Sales' }),
      ];
      const skill = await client.skills.create({ name: 'kit', connections: [{ agentId: support.id }] });
      const page = await open(`/skills/${skill.id}`);
      await choose(combobox(group(page, 'Support'), 'States'), 'main');
      await client.connections.update(skill.agents[0]!.connectionId, { access: 'BY_NAME' });
      await client.connections.create({ agentId: sales.id, skillId: skill.id });
      await save(page);
      expect((await client.skills.get(skill.id)).agents).toMatchObject([
        { access: 'BY_NAME', states: ['main'] },
        { name: 'Sales' },
      ]);

      const { id } = await client.credentials.create({
        name: 'CRM',
        type: 'API_KEY',
        in: 'HEADER',
        key: 'X-A',
        value: 'a-key',
        origins: [upstream.origin],
      });
      await page.goto('/settings/credentials');
      await button(page, 'Edit CRM').click();
      await textbox(page, 'Name').fill('Sales');
      await client.credentials.update(id, { key: 'X-B' });
      await button(page, 'Save credential').click();
      await button(page, 'Edit Sales').waitFor();
      expect(await client.credentials.get(id)).toMatchObject({ name: 'Sales', key: 'X-B' });
    });
  });
}
