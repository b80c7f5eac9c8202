import { describe, expect, it } from '@jest/globals';
import { scriptedModel } from '../support/scripted-model.js';
import { text } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';
import {
  button,
  expectText,
  findViolations,
  group,
  link,
  pressAnew,
  section,
  textbox,
  type Visit,
} from './browser.js';

export function playgroundJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  describe('the Playground', () => {
    it("chats with the agent's model, shows a call while it runs, and reports the provider's failure", async () => {
      const { tenant, open } = await newVisit();
      const shop = upstream.holding();
      const model = scriptedModel(upstream, 'OPENAI_COMPATIBLE', [
        { name: 'find_order', arguments: '{"id":"A-1"}' },
        'It ships tomorrow.',
      ]);
      // A POST, because only a call with side effects is logged before it ends.
      const tool = await tenant.tool({
        name: 'Find order',
        method: 'POST',
        url: `${shop.url}/{id}`,
        arguments: [text('id')],
      });
      const agent = await tenant.agent([tool]);
      await tenant.client.agents.updateSetting(agent.id, {
        llm: { provider: 'OPENAI_COMPATIBLE', model: 'scripted', baseUrl: model.url },
      });
      const page = await open('/playground');
      const conversation = page.getByRole('log');
      await button(page, 'Start session').click();
      await textbox(page, 'Message').fill('Where is A-1?');
      await page.keyboard.press('Enter');
      await expectText(group(page, 'Call of Find order'), 'Running');
      shop.release();
      await expectText(conversation, 'It ships tomorrow.');
      await expectText(group(page, 'Output'), '"ok": true');
      expect(await conversation.innerText()).toMatch(/Where is A-1\?.*Find order.*It ships tomorrow\./s);

      await textbox(page, 'Message').fill('And A-2?');
      await button(page, 'Send').click();
      await expectText(conversation, 'No lines left');
      await link(conversation, 'View run').click();
      await link(page, 'Open session').click();
      await expectText(conversation, 'It ships tomorrow.');
      expect(await textbox(page, 'Message').count()).toBe(0);
    });

    it('says why a turn ended badly, after a reload too, and tries it again', async () => {
      const { tenant, open } = await newVisit();
      const model = scriptedModel(upstream, 'OPENAI', [
        { status: 400 },
        '',
        { ending: 'filtered' },
        { text: 'It shi', ending: 'cutOff' },
        'It ships tomorrow.',
      ]);
      const { id: agentId } = await tenant.agent();
      await tenant.client.agents.updateSetting(agentId, {
        llm: { provider: 'OPENAI', model: 'scripted', baseUrl: model.url },
      });
      const session = await tenant.client.startSession({ agentId });
      const page = await open(`/playground/${session.id}`);
      const conversation = page.getByRole('log');
      await textbox(page, 'Message').fill('Where is it?');
      await page.keyboard.press('Enter');
      await expectText(conversation, 'The turn failed.');
      await page.reload();
      await expectText(conversation, "The turn failed. The model's provider answered HTTP 400");
      expect(await findViolations(page)).toEqual([]);

      for (const words of ['replied with nothing', 'blocked the reply', 'cut off', 'It ships tomorrow.']) {
        await pressAnew(button(page, 'Try again'));
        await expectText(conversation, words);
      }
      await page.getByText('The agent is working').waitFor({ state: 'detached' });
      expect(await button(page, 'Try again').count()).toBe(0);
      expect(await conversation.locator('.bubble').allTextContents()).toEqual([
        'UserWhere is it?',
        'AgentIt ships tomorrow.',
      ]);
    });

    it('lets a person play the model, with variables, environment and transitions', async () => {
      const { tenant, open } = await newVisit();
      const shop = upstream.endpoint();
      const tool = await tenant.tool({
        name: 'Orders',
        url: `${shop.url}/{REGION}/{customer}`,
        arguments: [text('customer')],
        environment: [{ name: 'REGION', source: 'AGENT' }],
      });
      const workflow = {
        initialState: 'greeting',
        states: ['greeting', 'helping'],
        transitions: [{ name: 'verified', from: 'greeting', to: 'helping' }],
      };
      const connection = {
        toolId: tool.id,
        trigger: { type: 'IN_STATE' as const, states: ['helping'] },
        parameters: { customer: { variable: 'customerId' } },
      };
      const agent = await tenant.agent([connection], { workflow });
      await tenant.client.agents.updateSetting(agent.id, { instructions: 'Be brief.' });
      const page = await open('/playground');
      await textbox(group(page, 'Variable 1'), 'Value').fill('c_ada');
      await button(page, 'Add override').click();
      await textbox(group(page, 'Override 1'), 'Name').fill('REGION');
      await group(page, 'Override 1').getByLabel('Value').fill('eu');
      await button(page, 'Start session').click();

      await expectText(section(page, 'Play the model'), 'No tools are on offer');
      await page.getByText('Prompt', { exact: true }).click();
      await expectText(group(page, 'Instructions'), 'Be brief.');
      await button(page, 'verified: to helping').click();
      await button(page, 'Call tool').click();
      await expectText(group(page, 'Call of Orders'), 'Success');
      expect(shop.requests).toMatchObject([{ path: '/eu/c_ada' }]);

      await button(page, 'End session').click();
      await button(page, 'End it').click();
      await expectText(page.getByRole('main'), 'Ended');
    });
  });
}
