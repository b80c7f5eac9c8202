import { defineCrmTools, defineSupportAgent } from '../../dist/examples/demo/catalogue.js';
import { Toolyard } from '../../dist/sdk/src/index.js';

const client = new Toolyard({ baseUrl: 'http://127.0.0.1:3000', apiKey: process.env.TOOLYARD_ADMIN_KEY });
const { contact } = await defineCrmTools(client, 'http://127.0.0.1:4000');
const { id: agentId } = await defineSupportAgent(client, 'http://127.0.0.1:4000');
await client.tools.execute(contact.id, { arguments: { contactId: '42' } });
await client.sessions.create({ agentId, variables: { customerId: 'c_ada' } });
