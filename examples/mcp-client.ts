import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const {
  TOOLYARD_URL: baseUrl = 'http://127.0.0.1:3000',
  TOOLYARD_API_KEY: apiKey,
  AGENT_ID: agentId,
} = process.env;
const transport = new StreamableHTTPClientTransport(new URL(`${baseUrl}/public/v1/agents/${agentId}/mcp`), {
  requestInit: { headers: { Authorization: `Bearer ${apiKey}` } },
});
const client = new Client({ name: 'example', version: '1.0.0' });
await client.connect(transport);

console.log((await client.listTools()).tools.map(({ name }) => name));
console.log(await client.callTool({ name: 'fetch_contact', arguments: { contactId: '42' } }));

await transport.terminateSession();
await client.close();
