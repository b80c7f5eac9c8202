import { describe, expect, it } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { eventually } from '../support/eventually.js';
import { text } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  choose,
  combobox,
  expectText,
  group,
  pressAnew,
  section,
  textbox,
  type Visit,
} from './browser.js';

/** The second half of a double click, once the first has had its whole effect. */
async function secondClick(control: Locator): Promise<void> {
  await control.and(control.page().locator(':enabled')).hover();
  await control.page().mouse.down({ clickCount: 2 });
  await control.page().mouse.up({ clickCount: 2 });
}

export function singleActions(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('one intent', () => {
    it('sends one test for a double click, a held key or two quick presses, and another when asked', async () => {
      const { tenant, open } = await newVisit();
      const { url, requests } = upstream.endpoint();
      const { id } = await tenant.tool({ method: 'POST', url: `${url}/{n}`, arguments: [text('n')] });
      const page = await open(`/tools/${id}/settings`);
      const field = textbox(page, 'n');
      const sent = async (value: string, press: () => Promise<void>) => {
        await field.fill(value);
        await button(page, 'Test').and(page.locator(':enabled')).waitFor();
        await press();
        await page.getByRole('status', { name: 'Test result' }).waitFor();
      };
      await sent('a', async () => {
        await button(page, 'Test').click();
        await page.getByRole('status', { name: 'Test result' }).waitFor();
        await secondClick(button(page, 'Test'));
      });
      await sent('b', async () => {
        await page.keyboard.down('Enter');
        await page.waitForTimeout(700);
        await page.keyboard.down('Enter');
        await page.keyboard.up('Enter');
      });
      await sent('c', () =>
        field.evaluate((input: HTMLInputElement) => [1, 2].forEach(() => input.form!.requestSubmit())),
      );
      await pressAnew(button(page, 'Test'));
      await eventually(async () =>
        expect(requests.map(({ path }) => path)).toEqual(['/a', '/b', '/c', '/c']),
      );
    });

    it('takes one transition and makes one call, though the next button comes under the pointer', async () => {
      const { tenant, open } = await newVisit();
      const { url, requests } = upstream.endpoint();
      const transitions = [
        { name: 'on', from: 'a', to: 'b' },
        { name: 'on', from: 'b', to: 'c' },
      ];
      const agent = await tenant.agent([await tenant.tool({ name: 'pay', method: 'POST', url })], {
        workflow: { initialState: 'a', states: ['a', 'b', 'c'], transitions },
      });
      const session = await tenant.client.startSession({ agentId: agent.id });
      const page = await open(`/playground/${session.id}`);
      await button(page, 'on: to b').click();
      await page.waitForTimeout(550);
      await secondClick(button(page, 'on: to c'));
      await button(page, 'Call tool').dblclick({ delay: 60 });
      await expectText(group(page, 'Call of pay'), 'Success');
      expect(await tenant.client.sessions.get(session.id)).toMatchObject({ state: 'b' });
      expect(requests).toHaveLength(1);
    });

    it('creates one tool when the reply is lost and the person tries again', async () => {
      const { tenant, open } = await newVisit();
      const page = await open('/tools/new');
      await textbox(section(page, 'About'), 'Name').fill('Ping');
      await textbox(page, 'URL').fill(upstream.endpoint().url);
      await page.route('**/v1/tools', async (route) => {
        await route.fetch();
        await route.abort();
      });
      await button(page, 'Create tool').click();
      await expectText(page.getByRole('alert'), 'Toolyard did not answer');
      await page.unrouteAll();
      await pressAnew(button(page, 'Create tool'));
      await page.getByText('Your earlier try had gone through').waitFor();
      await button(page, 'Delete Ping').waitFor();
      expect(await tenant.client.tools.list().all()).toHaveLength(1);
    });

    it('makes neither the same connection twice, nor a skill whose connection is refused', async () => {
      const { tenant, open } = await newVisit();
      const tool = await tenant.tool({
        name: 'Ping',
        url: `${upstream.endpoint().url}/{n}`,
        arguments: [text('n', { defaultValue: '1' })],
      });
      await tenant.agent([tool], { name: 'Desk' });
      const page = await open(`/tools/${tool.id}`);
      await button(page, 'Connect an agent').click();
      await choose(combobox(page, 'Agent'), 'Desk');
      await button(page, 'Connect').click();
      await expectText(page.getByRole('alert'), 'already has this tool');
      await button(page, 'Cancel').click();

      await page.goto('/skills/new');
      await textbox(page, 'Name').fill('kit');
      await choose(combobox(page, 'Add a tool'), 'Ping');
      await page.getByText('0 of 1 set here').click();
      await combobox(page, 'Set by').selectOption('variable');
      await choose(combobox(page, 'Connect an agent'), 'Desk');
      await button(page, 'Create skill').click();
      await expectText(group(page, 'Desk'), 'twice with different parameters');
      expect(await tenant.client.skills.list().all()).toEqual([]);
      expect(await tenant.client.connections.list().all()).toHaveLength(1);
    });
  });
}
