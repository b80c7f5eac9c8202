import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Session, Toolyard } from '../../sdk/src/index.js';
import { defineCrmTools, defineSupportAgent } from './catalogue.js';
import { type Shop, SHOP_KEY } from './shop.js';

const heading = (title: string): void => console.log(`\n${title}\n${'─'.repeat(title.length)}`);
const show = (label: string, value: unknown): void =>
  console.log(`${label.padEnd(26)}${typeof value === 'string' ? value : JSON.stringify(value)}`);

/** Plays the model: makes one tool call, and gives the text that comes back. */
async function call(session: Session, name: string, values: object = {}): Promise<string> {
  const { messages } = await session.run([
    { id: 'call_1', type: 'function', function: { name, arguments: JSON.stringify(values) } },
  ]);
  return messages[0]?.content ?? '';
}

export async function showTools(client: Toolyard, shop: Shop): Promise<void> {
  const { contact, lead } = await defineCrmTools(client, shop.url);
  heading('Tools send exactly what they are given');
  const run = await client.tools.execute(contact.id, { arguments: { contactId: '42' } });
  show('Fetch contact', run.output);
  show('  its logged headers', (await client.logs.get(run.id)).request?.headers);
  await client.tools.execute(lead.id, { arguments: { name: 'Ñ","vip":"yes', score: 1234567890123456789n } });
  show('Create lead sent', shop.received['/leads']?.[0]);
  show('A bad call', (await client.tools.execute(lead.id, { arguments: { score: 'high' } })).error?.message);
  show(
    'An unknown contact',
    (await client.tools.execute(contact.id, { arguments: { contactId: '7' } })).error?.message,
  );
}

export async function showAgent(
  client: Toolyard,
  shop: Shop,
  access: { url: string; apiKey: string },
): Promise<void> {
  const { id: agentId } = await defineSupportAgent(client, shop.url);
  heading('A support agent, with Ada signed in');
  const session = await client.startSession({ agentId, variables: { customerId: 'c_ada' } });
  const names = async (): Promise<string[]> =>
    (await session.tools()).tools.map((tool) => tool.function.name);
  await session.userMessage('The lamp arrived broken.');
  show('The model is offered', (await names()).join(', '));
  show('Her orders', await call(session, 'list_orders'));
  show("Asking for Ben's", await call(session, 'list_orders', { customerId: 'c_ben' }));
  await call(session, 'open_skill', { name: 'returns' });
  show('After opening "returns"', (await names()).join(', '));
  if ((await names()).includes('book_pickup'))
    show('A Python tool', await call(session, 'book_pickup', { order_id: 'A-1001', weight_kg: 2 }));
  await showRefund(client, shop, session, agentId);
  show(
    'As the session ends',
    (await session.end()).runs.map(({ toolName, status }) => `${toolName}: ${status}`).join(),
  );

  heading('The same agent over MCP, with Ben signed in');
  const { id } = await client.sessions.create({ agentId, variables: { customerId: 'c_ben' } });
  const mcp = new Client({ name: 'demo', version: '1' });
  const requestInit = { headers: { Authorization: `Bearer ${access.apiKey}` } };
  await mcp.connect(
    new StreamableHTTPClientTransport(new URL(`${access.url}/public/v1/sessions/${id}/mcp`), { requestInit }),
  );
  const [result] = (await mcp.callTool({ name: 'list_orders', arguments: {} })).content;
  show('His orders', result?.type === 'text' ? result.text : result);
  await mcp.close();
}

async function showRefund(client: Toolyard, shop: Shop, session: Session, agentId: string): Promise<void> {
  heading('A refund waits for a person, and happens once');
  const refund = { orderId: 'A-1001', reason: 'Broken' };
  const paid = (): string => `${shop.received['/refunds']?.length ?? 0} reached the shop`;
  const [told = ''] = await Promise.all(
    Array.from({ length: 20 }, () => call(session, 'refund_order', refund)),
  );
  const { results: waiting } = await client.logs.list({ status: 'AWAITING_APPROVAL' });
  show('20 refunds at once', `${waiting.length} waits, ${paid()}`);
  show('The model is told', told.split('.')[0]);

  const { id, request } = await client.logs.get(waiting[0]?.id ?? '');
  show('The approver sees', `${request?.method} ${request?.url} ${request?.body}`);
  const { status } = await client.logs.approve(id, { note: 'The photo shows it.' });
  show('Approved', `${status}, ${paid()}`);
  show('The model checks', await call(session, 'check_run', { ticket: /tkt_\w+/.exec(told)?.[0] }));

  const later = await client.startSession({ agentId, variables: { customerId: 'c_ada' } });
  await call(later, 'open_skill', { name: 'returns' });
  show('Again, in a new session', await call(later, 'refund_order', refund));
  // This one is left for whoever opens the console.
  await call(later, 'refund_order', { orderId: 'A-1002', reason: 'It never came' });
  show('In all', paid());
}

export async function showLog(client: Toolyard): Promise<void> {
  heading('The log');
  const counts = new Map<string, number>();
  for (const { toolName, trigger, status, errorCode } of (await client.logs.list().all()).reverse()) {
    const line = `${toolName.padEnd(16)}${trigger.padEnd(13)}${status} ${errorCode ?? ''}`.trim();
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  for (const [line, count] of counts) console.log(`${String(count).padStart(3)} × ${line}`);
  const csv = await (await client.logs.export()).text();
  console.log(`\nThe shop's key appears ${csv.split(SHOP_KEY).length - 1} times in the export.`);
}
