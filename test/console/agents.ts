import { describe, expect, it } from '@jest/globals';
import { number } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  choose,
  combobox,
  expectText,
  group,
  link,
  row,
  save,
  textbox,
  type Visit,
} from './browser.js';

export function agentJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('agents and skills', () => {
    it("connects, edits and disconnects an agent on a tool's page", async () => {
      const { tenant, open } = await newVisit();
      const tool = await tenant.tool({
        name: 'Notify',
        url: `${upstream.endpoint().url}/{desk}`,
        arguments: [number('desk')],
      });
      await tenant.agent([], { name: 'Support' });
      const page = await open(`/tools/${tool.id}`);
      await button(page, 'Connect an agent').click();
      await choose(combobox(page, 'Agent'), 'Support');
      await combobox(page, 'Trigger').selectOption('SESSION_END');
      await button(page, 'Connect').click();
      await expectText(group(page, 'desk'), 'needs a parameter');

      await combobox(page, 'Set by').selectOption('value');
      await textbox(page, 'Value').fill('9007199254740993');
      await button(page, 'Connect').click();
      await expectText(row(page, 'Support'), 'When a session ends');
      expect(await tenant.client.connections.list().all()).toMatchObject([
        { parameters: { desk: { value: 9007199254740993n } } },
      ]);

      await button(page, 'Edit Notify on Support').click();
      await combobox(page, 'Set by').selectOption('variable');
      await button(page, 'Save').click();
      await expectText(row(page, 'Support'), 'desk from variable desk');

      await button(page, 'Disconnect Notify from Support').click();
      await button(page, 'Disconnect').click();
      await expectText(page.getByRole('main'), 'No agent has this tool yet');
    });

    it("says in which states a skill's tool runs, and hides a secret that a test of it needs", async () => {
      const { tenant, open } = await newVisit();
      const environment = [{ name: 'CRM_TOKEN', source: 'AGENT' as const }];
      const tool = await tenant.tool({ name: 'Note', url: 'https://crm.test/notes', environment });
      const triggers = [
        { type: 'IN_STATE' as const, when: 'STATE_ENTERED' as const, states: ['closing'] },
        { type: 'IN_STATE' as const, when: 'DURING_CONVERSATION' as const },
      ];
      const skill = await tenant.client.skills.create({
        name: 'notes',
        tools: [{ toolId: tool.id, triggers }],
      });
      await tenant.agent([{ skillId: skill.id }], {
        name: 'Clerk',
        workflow: { initialState: 'open', states: ['open', 'closing'] },
        environment: [{ name: 'CRM_TOKEN', value: 'a-token-of-the-crm' }],
      });
      const page = await open(`/tools/${tool.id}`);
      await row(page, 'Clerk').getByRole('cell', { name: 'All', exact: true }).waitFor();

      await page.goto(`/tools/${tool.id}/settings`);
      await page.getByLabel('CRM_TOKEN', { exact: true }).and(page.locator('[type=password]')).waitFor();
    });

    it("edits an agent's workflow, environment and model, and copies its MCP address", async () => {
      const { tenant, open } = await newVisit();
      const { id } = await tenant.agent();
      const page = await open(`/agents/${id}`, { permissions: ['clipboard-read', 'clipboard-write'] });
      await button(page, 'Copy MCP address').click();
      expect(await page.evaluate('navigator.clipboard.readText()')).toBe(
        `${tenant.service.url}/public/v1/agents/${id}/mcp`,
      );

      await link(page, 'Workflow').click();
      await button(page, 'Add state').click();
      await textbox(group(page, 'State 2'), 'Name').fill('done');
      await button(page, 'Add transition').click();
      await textbox(group(page, 'Transition 1'), 'Name').fill('finish');
      await save(page);

      await link(page, 'Name and environment').click();
      await button(page, 'Add variable').click();
      await textbox(group(page, 'Variable 1'), 'Name').fill('SHOP_TOKEN');
      await group(page, 'Variable 1').getByLabel('Value').fill('a-token-of-the-shop');
      await save(page);

      await link(page, 'Instructions and model').click();
      await textbox(page, 'Instructions').fill('Be brief.');
      await combobox(page, 'Provider').selectOption('OPENAI_COMPATIBLE');
      await textbox(page, 'Model name').fill('small');
      await textbox(page, 'Base URL').fill(upstream.origin);
      await page.getByLabel('Temperature').pressSequentially('0.05');
      await save(page);

      expect(await tenant.client.agents.get(id)).toMatchObject({
        workflow: { transitions: [{ name: 'finish', from: 'main', to: 'done' }] },
        environment: [{ name: 'SHOP_TOKEN', secret: true, hasValue: true }],
      });
      expect(await tenant.client.agents.getSetting(id)).toMatchObject({
        instructions: 'Be brief.',
        temperature: 0.05,
        llm: { model: 'small' },
      });
    });

    it("changes a skill's agents, and shows the impact before deleting it", async () => {
      const { tenant, open } = await newVisit();
      const skill = await tenant.client.skills.create({
        name: 'clock',
        tools: [{ builtIn: 'current_time' }],
      });
      for (const name of ['Support', 'Sales']) await tenant.agent([{ skillId: skill.id }], { name });
      const page = await open(`/skills/${skill.id}`);
      await combobox(group(page, 'Support'), 'Access').selectOption('BY_NAME');
      await button(page, 'Remove Sales').click();
      await button(page, 'Add trigger').click();
      await save(page);
      expect(await tenant.client.skills.get(skill.id)).toMatchObject({
        agents: [{ name: 'Support', access: 'BY_NAME' }],
        tools: [{ triggers: [{ when: 'DURING_CONVERSATION' }, { event: 'SESSION_START' }] }],
      });

      await button(page, 'Delete clock').click();
      await expectText(page.getByRole('dialog'), 'Agent: Support');
      await button(page, 'Detach and delete').click();
      await expectText(page.getByRole('main'), 'No skills yet');
    });
  });
}
