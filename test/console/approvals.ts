import { describe, expect, it } from '@jest/globals';
import type { Schemas } from '../../sdk/src/index.js';
import { eventually } from '../support/eventually.js';
import { ONCE, refundAt } from '../support/refunds.js';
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
  pressAnew,
  save,
  section,
  textbox,
  type Visit,
} from './browser.js';

const PHONE = { viewport: { width: 375, height: 800 } };

export function approvalJourneys(newVisit: () => Promise<Visit>, upstream: Upstream): void {
  async function given(fields: Partial<Schemas['CreateTool']> = { approval: {} }) {
    const visit = await newVisit();
    const { tenant } = visit;
    const shop = upstream.endpoint();
    const tool = await tenant.tool({ ...refundAt(shop.url), ...fields });
    const agent = await tenant.agent([tool], { name: 'Support' });
    const session = await tenant.client.startSession({ agentId: agent.id });
    const ask = async (orderId: unknown) => (await call(session, 'refund', { orderId })).run;
    return { ...visit, client: tenant.client, shop, tool, agent, session, ask };
  }

  describe('approvals', () => {
    it('an approver on a phone sees the exact request, decides once, and reaches nothing else', async () => {
      const { client, shop, tool, open, ask } = await given();
      await ask('https://example.com/?token=text-of-a-model');
      await client.tools.test(tool.id, { values: { orderId: '12\u202e43' } });
      const { id } = await ask('12\u202e43');
      const { key } = await client.apiKeys.create({ name: 'Finance', role: 'APPROVER' });
      const page = await open('/tools', { apiKey: key, ...PHONE });
      const cards = section(page, 'Call of refund');
      await expectText(cards.first(), 'Support');
      await expectText(group(cards.first(), 'Request'), `POST ${shop.url}/refunds`);
      await expectText(group(cards.first(), 'Request'), '"12\\u{202e}43"');
      await expectText(cards.first(), 'The same call was made in the past day');

      await textbox(cards.first(), 'Note').fill('Checked');
      await button(cards.first(), 'Approve').dblclick();
      await expectText(cards.first(), 'Approved by Finance');
      await expectText(cards.last(), 'You cannot see all of "orderId"');
      await button(cards.last(), 'Reject').click();
      await expectText(cards.last(), 'Rejected by Finance');
      expect([shop.requests.length, (await client.logs.get(id)).decision?.note]).toEqual([2, 'Checked']);

      await link(page, 'History').click();
      await expectText(page.getByRole('table'), 'Rejected');
      await button(page, 'Menu').click();
      expect(
        await page.getByRole('navigation', { name: 'Main' }).getByRole('link').allTextContents(),
      ).toEqual(['Approvals', 'API reference']);
    });

    it('a new call is counted without moving the list, and a late decision is told who was first', async () => {
      const { client, open, ask, shop } = await given();
      const { id } = await ask('old');
      const page = await open('/approvals');
      const cards = section(page, 'Call of refund');
      await expectText(cards, 'old');
      await ask('new');
      await page.getByRole('img', { name: '2 waiting' }).waitFor();
      expect(await cards.count()).toBe(1);

      // The page must still show the call as waiting when the button is pressed.
      await page.route('**/approve', async (route) => {
        await client.logs.reject(id);
        await route.continue();
      });
      await button(cards, 'Approve').click();
      await expectText(cards.getByRole('alert'), 'was already rejected by');
      await button(page, 'Show 1 more call').click();
      await expectText(group(cards, 'Input'), 'new');
      expect([await cards.count(), shop.requests]).toEqual([1, []]);
    });

    it('a call is decided in the Playground, and its key released in the log', async () => {
      const { open, ask, session, shop } = await given({ approval: {}, once: ONCE });
      await ask(7);
      const page = await open(`/playground/${session.id}`);
      await button(page, 'Approve').click();
      await expectText(group(page, 'Output'), 'true');
      await page.goto(`/logs/${(await ask(7)).id}`);
      await link(page, 'View the run that has the key').click();
      await button(page, 'Release business key').click();
      await button(page.getByRole('dialog', { name: 'Release business key?' }), 'Release').click();
      await page.getByText('Released by').waitFor();
      expect([(await ask(7)).status, shop.requests.length]).toEqual(['AWAITING_APPROVAL', 1]);
    });

    it('rules are set on a tool and a connection, with a mistake shown at its field', async () => {
      const { client, open, tool, agent } = await given({});
      const page = await open(`/tools/${tool.id}/settings`);
      const [waits, once] = [
        page.getByLabel("Wait for a person's approval"),
        page.getByLabel('Run only once'),
      ];
      await waits.check();
      await once.check();
      await textbox(page, 'Only when').fill('amount > 100');
      await textbox(page, 'Business key').fill('refund:{order}');
      await expectFieldError(textbox(page, 'Only when'), 'The condition is not valid at position 10');
      await expectFieldError(textbox(page, 'Business key'), 'The business key is not valid at position 8');
      await textbox(page, 'Only when').fill('amount > `100`');
      await textbox(page, 'Business key').fill('refund:{orderId}');
      await waits.uncheck();
      await pressAnew(waits);
      await save(page);
      expect(await client.tools.get(tool.id)).toMatchObject({
        approval: { when: 'amount > `100`', by: 'STAFF' },
        once: ONCE,
      });

      await page.goto(`/agents/${agent.id}`);
      await button(page, 'Edit refund on Support').click();
      await waits.check();
      await page.getByLabel('Who decides').selectOption('HOST');
      await button(page, 'Save').click();
      await page.getByText('Needs approval').waitFor();
      expect((await client.connections.list()).results).toMatchObject([
        { approval: { by: 'HOST', when: null } },
      ]);
    });

    it('a webhook is made, shows its secret once, and has a failed delivery sent again', async () => {
      const { client, open, ask, tool } = await given();
      let status = 500;
      const receiver = upstream.endpoint((_, response) => response.writeHead(status).end());
      const page = await open('/settings/webhooks');
      await button(page, 'New webhook').click();
      await textbox(page, 'URL').fill(receiver.url);
      await choose(combobox(page, 'Only for these tools'), 'refund');
      await textbox(page, 'URL').click();
      await button(page, 'Create webhook').click();
      await expectText(group(page, 'Its signing secret'), 'whsec_');
      await button(page, 'Done').click();
      expect((await client.webhooks.list()).results).toMatchObject([
        { toolIds: [tool.id], events: ['run.awaiting_approval'] },
      ]);

      await ask(1);
      await eventually(() => expect(receiver.requests.length).toBeGreaterThan(1));
      await page.getByRole('button', { name: /^Deliveries/ }).click();
      const delivery = group(page, 'run.awaiting_approval');
      await expectText(delivery, 'HTTP 500');
      status = 204;
      await button(delivery, 'Send again').click();
      await expectText(delivery, 'Delivered');
    });
  });
}
