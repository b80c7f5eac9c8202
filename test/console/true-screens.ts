import { describe, expect, it } from '@jest/globals';
import { eventually } from '../support/eventually.js';
import { call } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  choose,
  combobox,
  expectFieldError,
  expectText,
  group,
  link,
  row,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

export function trueScreens(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('what a screen says', () => {
    it("puts each mistake beside its field, once, in the form's words", async () => {
      const { open } = await newVisit();
      const page = await open('/tools/new');
      const name = textbox(section(page, 'About'), 'Name');
      await name.fill(' ');
      await textbox(page, 'URL').fill(upstream.origin);
      await button(page, 'Add header').click();
      await button(page, 'Create tool').click();
      await expectFieldError(name, 'The name must not be empty.');
      await expectFieldError(textbox(group(page, 'Header 1'), 'Name'), 'The name must not be empty.');
      expect(await page.getByText('must not be empty').count()).toBe(2);
      await expectText(page.getByRole('alert'), 'Not saved. See the marked fields.');

      await name.fill('Ping');
      await button(page, 'Remove header 1').click();
      await textbox(page, 'Response filter').fill('a[');
      await expectFieldError(textbox(page, 'Response filter'), 'The response filter is not valid JMESPath');
      await button(page, 'Create tool').click();
      await expectText(page.getByRole('alert'), 'Not saved. See the marked field.');
      expect(await page.getByText('not valid JMESPath').count()).toBe(1);
      expect(await page.getByRole('main').innerText()).not.toMatch(/responseFilter|headers\[/);
    });

    it('keeps the rules for replies folded until one is set, and saves them', async () => {
      const { tenant, open } = await newVisit();
      const tool = await tenant.tool({ url: upstream.origin });
      const page = await open(`/tools/${tool.id}/settings`);
      const [summary, condition] = [
        page.getByText('Errors and headers in replies'),
        textbox(page, 'Error condition'),
      ];
      await summary.waitFor();
      expect(await condition.isVisible()).toBe(false);
      await summary.click();
      await condition.fill('ok ==');
      await expectFieldError(condition, 'The error condition is not valid JMESPath');
      await condition.fill('ok == `false`');
      await button(page, 'Save changes').click();
      await eventually(async () =>
        expect((await tenant.client.tools.get(tool.id)).errorWhen).toBe('ok == `false`'),
      );
      await page.reload();
      expect(await condition.inputValue()).toBe('ok == `false`');
    });

    it('shows every digit of a decimal, and warns that a POST which timed out may have taken effect', async () => {
      const { tenant, open } = await newVisit();
      const exact = await tenant.tool({
        url: upstream.replying(200, { 'content-type': 'application/json' }, '[0.12345678901234567890,1.10]')
          .url,
      });
      const page = await open(`/tools/${exact.id}/settings`);
      await button(page, 'Test').click();
      await expectText(group(page, 'Output'), '[ 0.12345678901234567890, 1.10 ]');

      const slow = await tenant.tool({ method: 'POST', url: upstream.holding().url, timeoutMs: 500 });
      await page.goto(`/tools/${slow.id}/settings`);
      await button(page, 'Test').click();
      await expectText(page.getByRole('alert'), 'may have taken effect');
    });

    it('marks a paused tool on its agent and its skill, and names the agents that a delete reaches through a skill', async () => {
      const { tenant, open } = await newVisit();
      const tool = await tenant.tool({
        name: 'Ping',
        url: upstream.endpoint().url,
        status: 'PAUSED',
        environment: [{ name: 'REGION', source: 'AGENT' }],
      });
      const skill = await tenant.client.skills.create({ name: 'kit', tools: [{ toolId: tool.id }] });
      const desk = await tenant.agent([tool], { name: 'Desk' });
      await tenant.agent([], { name: 'Sales' });
      const page = await open(`/agents/${desk.id}`);
      await expectText(row(page, 'Ping'), 'Paused');

      await page.goto(`/skills/${skill.id}`);
      await expectText(group(page, 'Ping'), 'Paused');
      await choose(combobox(page, 'Connect an agent'), 'Sales');
      await save(page);
      await expectText(page.getByRole('main'), 'Sales: Ping needs REGION');

      await link(page, 'Ping').click();
      await button(page, 'Delete Ping').click();
      await expectText(page.getByRole('dialog'), 'Agent: Sales, through the skill kit');
    });

    it('shows an error page, and not a blank one, when a script has gone', async () => {
      const { open } = await newVisit();
      const page = await open('/tools');
      await page.getByText('No tools yet').waitFor();
      await page.route('**/assets/*.js', (route) => route.fulfill({ status: 404 }));
      await link(page, 'Skills').click();
      await expectText(page.getByRole('main'), 'This page could not be shown');
      await button(page, 'Reload').click();
      await link(page, 'reload the page').waitFor();
    });

    it('finds a tool by its words or its URL, with a space after, and tells namesakes apart in the log', async () => {
      const { tenant, open } = await newVisit();
      const { url } = upstream.endpoint();
      const [first] = [
        await tenant.tool({ name: 'postMessage', url: `${url}/chat` }),
        await tenant.tool({ name: 'postMessage', url }),
      ];
      await tenant.tool({ name: 'Other', url });
      const agent = await tenant.agent([first]);
      const session = await tenant.client.startSession({ agentId: agent.id });
      await call(session, 'postMessage');
      const page = await open('/tools');
      await page.getByLabel('Search tools').fill('post message ');
      await expectText(page.getByRole('main'), '2 tools');
      await page.getByLabel('Search tools').fill(`${url}/chat`);
      await expectText(page.getByRole('main'), '1 tool');

      await page.goto(`/logs?sessionId=${session.id}%20`);
      await expectText(page.getByRole('main'), '1 run shown');
      await choose(combobox(page, 'Tool'), 'postMessage (postMessage_2)');
      await expectText(page.getByRole('main'), 'No runs match');
    });

    it("gives the model a tool's new name, sets a parameter's style, and renames a state that is in use", async () => {
      const { tenant, open } = await newVisit();
      const { url, requests } = upstream.endpoint();
      const tool = await tenant.tool({
        name: 'Old name',
        url,
        queryParams: [{ key: 'id', value: '{ids}' }],
        arguments: [{ name: 'ids', dataType: 'ARRAY' }],
      });
      const agent = await tenant.agent([
        { toolId: tool.id, trigger: { type: 'IN_STATE', states: ['main'] } },
      ]);
      const session = await tenant.client.startSession({ agentId: agent.id });
      const page = await open(`/tools/${tool.id}/settings`);
      await textbox(section(page, 'About'), 'Name').fill('Find orders');
      await expectText(section(page, 'About'), 'Update any prompt or client that says old_name');
      await page.getByText('How a list or object is written').click();
      await combobox(page, 'Style').selectOption('form');
      await combobox(page, 'Explode').selectOption('false');
      await save(page);

      await page.goto(`/agents/${agent.id}/workflow`);
      await textbox(group(page, 'State 1'), 'Name').fill('helping');
      await save(page);
      expect(await tenant.client.sessions.get(session.id)).toMatchObject({ state: 'helping' });
      await call(session, 'find_orders', { ids: [1, 2] });
      expect(requests).toMatchObject([{ path: '?id=1,2' }]);
    });
  });
}
