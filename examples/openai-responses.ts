import OpenAI from 'openai';
import { agentId, model, question, toolyard } from './client.js';

const openai = new OpenAI();
const session = await toolyard.startSession({ agentId, format: 'openai-responses' });
let response = await openai.responses.create({ model, input: question, ...(await session.tools()) });

for (let step = 0; step < 10; step++) {
  const { messages: input } = await session.run(response.output);
  if (input.length === 0) break;
  response = await openai.responses.create({
    model,
    input,
    previous_response_id: response.id,
    ...(await session.tools()),
  });
}
console.log(response.output_text);
await session.end();
