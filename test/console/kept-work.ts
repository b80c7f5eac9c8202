import { describe, expect, it } from '@jest/globals';
import { number } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  combobox,
  expectFieldError,
  expectText,
  group,
  holdWrites,
  link,
  row,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

export function keptWork(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('what a person has typed', () => {
    it('stays through a save that is under way, also one that creates the tool', async () => {
      const { tenant, open } = await newVisit();
      const page = await open('/tools/new');
      const description = textbox(section(page, 'About'), 'Description');
      await textbox(section(page, 'About'), 'Name').fill('Ping');
      await textbox(page, 'URL').fill(upstream.endpoint().url);
      const creating = await holdWrites(page, 'POST');
      await button(page, 'Create tool').click();
      await creating.arrived;
      await description.fill('One');
      creating.release();
      await button(page, 'Delete Ping').waitFor();
      expect(await description.inputValue()).toBe('One');

      const saving = await holdWrites(page, 'PUT');
      await button(page, 'Save changes').click();
      await saving.arrived;
      await description.fill('One, two');
      saving.release();
      await page.getByText('Tool saved').waitFor();
      expect(await description.inputValue()).toBe('One, two');
      await save(page);
      expect(await tenant.client.tools.list().all()).toMatchObject([{ description: 'One, two' }]);
    });

    it("stays through a secret's new name, and a look at another source, body or way to give arguments", async () => {
      const { tenant, open } = await newVisit();
      const { url, requests } = upstream.endpoint();
      const { id } = await tenant.tool({
        method: 'POST',
        url: `${url}/{OLD}`,
        body: '{"n": {n}}',
        arguments: [number('n')],
        environment: [{ name: 'OLD', value: 'the-secret', secret: true }],
      });
      const page = await open(`/tools/${id}/settings`);
      for (const source of ['AGENT', 'TOOL']) await combobox(page, 'Source').selectOption(source);
      for (const kind of ['Form', 'None', 'Template'])
        await page.getByRole('radiogroup').getByText(kind).click();
      expect(await page.getByText('Unsaved changes').count()).toBe(0);
      await textbox(group(page, 'Variable 1'), 'Name').fill('__proto__');
      await page.keyboard.press('Tab');
      await expectText(textbox(page, 'URL'), `${url}/{__proto__}`);

      const asJson = page.getByRole('switch', { name: 'As JSON' });
      await asJson.click();
      await textbox(page, 'Arguments as JSON').fill('{"n": 1.10, "other": 1}');
      await asJson.click();
      await expectFieldError(textbox(page, 'Arguments as JSON'), 'There is no field for "other"');
      await textbox(page, 'Arguments as JSON').fill('{"n": 1.10}');
      await asJson.click();
      expect(await textbox(page, 'n').inputValue()).toBe('1.10');
      await button(page, 'Save and test').click();
      await page.getByRole('status', { name: 'Test result' }).waitFor();
      expect(requests).toMatchObject([{ path: '/the-secret', body: expect.stringContaining('1.10') }]);
    });

    it('does not bring a removed secret back through a new row of its name', async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.agent([], { environment: [{ name: 'TOKEN', value: 'the-secret' }] });
      const page = await open(`/agents/${id}/settings`);
      await button(page, 'Remove variable 1').click();
      await button(page, 'Add variable').click();
      await textbox(group(page, 'Variable 1'), 'Name').fill('TOKEN');
      await save(page);
      expect((await tenant.client.agents.get(id)).environment).toMatchObject([{ hasValue: false }]);
    });

    it('comes back with Undo, and one row does not take over the history of another', async () => {
      const { tenant, open } = await newVisit();
      const headers = [
        { key: 'A', value: 'first' },
        { key: 'B', value: 'second' },
      ];
      const { id } = await tenant.tool({ url: upstream.endpoint().url, headers });
      const page = await open(`/tools/${id}/settings`);
      await button(page, 'Remove header 1').dblclick();
      await textbox(group(page, 'Header 1'), 'Value').press('ControlOrMeta+Z');
      expect(await textbox(group(page, 'Header 1'), 'Value').innerText()).toBe('second');
      await button(page, 'Undo').click();
      await expectText(textbox(group(page, 'Header 1'), 'Value'), 'first');
      expect(await page.getByText('Unsaved changes').count()).toBe(0);
    });

    it("stays when a connection's trigger or a parameter's mode changes, and Escape asks first", async () => {
      const { tenant, open } = await newVisit();
      const tool = await tenant.tool({
        name: 'Ping',
        url: `${upstream.endpoint().url}/{n}`,
        arguments: [number('n')],
      });
      const connection = {
        toolId: tool.id,
        trigger: { type: 'IN_STATE' as const, states: ['b'] },
        parameters: { n: { value: 7 } },
      };
      const agent = await tenant.agent([connection], {
        name: 'Desk',
        workflow: { initialState: 'a', states: ['a', 'b'] },
      });
      const page = await open(`/agents/${agent.id}`);
      await button(page, 'Edit Ping on Desk').click();
      for (const kind of ['SESSION_END', 'STATE_ENTERED']) await combobox(page, 'Trigger').selectOption(kind);
      for (const mode of ['variable', 'model', 'value']) await combobox(page, 'Set by').selectOption(mode);
      await page.keyboard.press('Escape');
      await button(page, 'Stay').click();
      await button(page, 'Save').click();
      await expectText(row(page, 'Ping'), 'On entering a state');
      expect(await tenant.client.connections.list().all()).toMatchObject([
        { trigger: { when: 'STATE_ENTERED', states: ['b'] }, parameters: { n: { value: 7 } } },
      ]);
    });

    it('stays in an import preview when an option changes', async () => {
      const { tenant, open } = await newVisit();
      const operation = { responses: { 200: { description: 'Done' } } };
      const paths = { '/pets': { get: operation, delete: operation } };
      const page = await open('/tools/import');
      await textbox(page, 'Or the document itself').fill(
        JSON.stringify({
          openapi: '3.1.0',
          info: { title: 'Pets', version: '1' },
          servers: [{ url: upstream.origin }],
          paths,
        }),
      );
      await button(page, 'Preview').click();
      await row(page, 'DELETE /pets').getByRole('checkbox').uncheck();
      await link(page, 'Logs').click();
      await button(page, 'Stay').click();
      await button(page, 'Back').click();
      await textbox(page, 'Source name').fill('Zoo');
      await button(page, 'Preview').click();
      await button(page, 'Import 1 tool').click();
      await page.waitForURL('**/tools');
      expect(await tenant.client.tools.list().all()).toMatchObject([{ method: 'GET' }]);
    });

    it('is there again after another tab has signed out, once the person signs in', async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.agent();
      const page = await open(`/agents/${id}/model`);
      await textbox(page, 'Instructions').fill('An hour of work');
      const other = await page.context().newPage();
      await other.goto(`/tools#key=${tenant.apiKey}`);
      await button(other, 'Sign out').click();
      await expectText(page.getByRole('alert'), 'You signed out in another tab');
      expect(await page.content()).not.toContain('An hour of work');
      expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(
        tenant.apiKey,
      );

      await page.getByLabel('API key').fill(tenant.apiKey);
      await page.keyboard.press('Enter');
      expect(await textbox(page, 'Instructions').inputValue()).toBe('An hour of work');
    });
  });
}
