import { type Schemas, type Toolyard, ToolyardError } from '../../sdk/src/index.js';
import { SHOP_KEY } from './shop.js';

const SHIPPING = `import json
import os
from typing import Literal
from urllib.request import Request, urlopen

RATES = {"standard": 4.5, "express": 9.0}


def book_pickup(order_id: str, weight_kg: float, speed: Literal["standard", "express"] = "standard") -> dict:
    """Book a courier to collect a returned parcel.

    Args:
        order_id: The order that is coming back.
        weight_kg: The parcel's weight in kilograms.
        speed: How soon the courier comes.
    """
    price = round(RATES[speed] + 1.2 * weight_kg, 2)
    print(f"Booking {speed} pickup for {order_id}")
    request = Request(
        os.environ["SHOP_URL"] + "/pickups",
        data=json.dumps({"order": order_id, "price": price}).encode(),
        headers={"Authorization": "Bearer " + os.environ["SHOP_API_KEY"]},
    )
    with urlopen(request) as reply:
        return {"pickup": json.load(reply)["id"], "price": price}
`;

const text = (name: string, description: string): Schemas['Argument'] => ({
  name,
  dataType: 'STRING',
  description,
});

export async function defineCrmTools(
  client: Toolyard,
  shopUrl: string,
): Promise<Record<'contact' | 'lead', Schemas['Tool']>> {
  const signedIn = {
    tags: ['crm'],
    headers: [{ key: 'Authorization', value: 'Bearer {apiKey}' }],
    environment: [{ name: 'apiKey', value: SHOP_KEY }],
  };
  const contact = await client.tools.create({
    ...signedIn,
    name: 'Fetch contact',
    description: 'Look up one contact.',
    method: 'GET',
    url: `${shopUrl}/contacts/{contactId}`,
    arguments: [text('contactId', "The contact's id.")],
  });
  const lead = await client.tools.create({
    ...signedIn,
    name: 'Create lead',
    description: 'Record a sales lead.',
    method: 'POST',
    url: `${shopUrl}/leads`,
    body: '{"name":"{name}","score":{score}}',
    arguments: [
      text('name', 'Who it is.'),
      { name: 'score', dataType: 'NUMBER', description: 'How promising.' },
    ],
  });
  return { contact, lead };
}

export async function defineSupportAgent(client: Toolyard, shopUrl: string): Promise<Schemas['Agent']> {
  const { id: credentialId } = await client.credentials.create({
    name: 'Shop',
    type: 'BEARER',
    token: SHOP_KEY,
    origins: [shopUrl],
  });
  const shopTool = (tool: Schemas['CreateTool']): Promise<Schemas['Tool']> =>
    client.tools.create({ credentialId, tags: ['shop'], ...tool });

  const orders = await shopTool({
    name: 'List orders',
    description: "List the signed-in customer's orders.",
    method: 'GET',
    url: `${shopUrl}/orders?customer={customerId}`,
    arguments: [text('customerId', 'Whose orders.')],
    responseFilter: 'orders[].{id: id, item: item, status: status}',
  });
  const refund = await shopTool({
    name: 'Refund order',
    description: 'Refund a delivered order in full.',
    method: 'POST',
    url: `${shopUrl}/refunds`,
    headers: [{ key: 'Idempotency-Key', value: '{$runId}' }],
    body: '{"order": "{orderId}", "reason": "{reason}"}',
    arguments: [
      text('orderId', 'The order to refund.'),
      { ...text('reason', "In the customer's words."), required: false },
    ],
    approval: {},
    once: { key: 'refund:{orderId}' },
  });
  const survey = await shopTool({
    name: 'Send survey',
    description: 'Ask how the conversation went.',
    method: 'POST',
    url: `${shopUrl}/surveys`,
    body: '{}',
  });
  const pickups = await definePickups(client, shopUrl);

  const returns = await client.skills.create({
    name: 'returns',
    description: 'Take back an order, and refund it.',
    instructions: 'Refund only delivered orders. Offer a pickup afterwards.',
    tags: ['shop'],
    tools: [refund, ...pickups].map(({ id }) => ({ toolId: id })),
  });
  const agent = await client.agents.create({
    name: 'Support',
    description: 'Helps customers with their orders.',
    environment: [{ name: 'SHOP_API_KEY', value: SHOP_KEY }],
  });
  const agentId = agent.id;
  await client.agents.updateSetting(agentId, {
    instructions: 'You help customers of a home goods shop. Be brief.',
  });
  await client.connections.create({
    agentId,
    toolId: orders.id,
    parameters: { customerId: { variable: 'customerId' } },
  });
  await client.connections.create({ agentId, skillId: returns.id, access: 'BY_NAME' });
  await client.connections.create({ agentId, builtIn: 'current_time' });
  await client.connections.create({
    agentId,
    toolId: survey.id,
    trigger: { type: 'ON_EVENT', event: 'SESSION_END' },
  });
  return agent;
}

async function definePickups(client: Toolyard, shopUrl: string): Promise<Schemas['Tool'][]> {
  const tools = [
    { function: 'book_pickup', tags: ['shop'], environment: [{ name: 'SHOP_URL', value: shopUrl }] },
  ];
  try {
    return (
      await client.modules.create({
        name: 'shipping',
        files: [{ name: 'shipping.py', content: SHIPPING }],
        tools,
      })
    ).tools;
  } catch (error) {
    if (!(error instanceof ToolyardError) || error.details?.reason !== 'sandbox_unavailable') throw error;
    console.log(`The Python tool is left out. ${error.message}`);
    return [];
  }
}
