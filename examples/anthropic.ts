import Anthropic from '@anthropic-ai/sdk';
import { agentId, model, question, toolyard } from './client.js';

const anthropic = new Anthropic();
const session = await toolyard.startSession({ agentId, format: 'anthropic' });
const messages: Anthropic.MessageParam[] = [{ role: 'user', content: question }];

for (let step = 0; step < 10; step++) {
  const { instructions, tools } = await session.tools();
  const { content, stop_reason } = await anthropic.messages.create({
    model,
    max_tokens: 1024,
    system: instructions,
    tools,
    messages,
  });
  if (stop_reason !== 'tool_use') {
    console.log(content);
    break;
  }
  messages.push({ role: 'assistant', content }, ...(await session.run(content)).messages);
}
await session.end();
