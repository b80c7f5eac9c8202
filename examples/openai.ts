import OpenAI from 'openai';
import { agentId, model, question, toolyard } from './client.js';

const openai = new OpenAI();
const session = await toolyard.startSession({ agentId, variables: { customerId: 'c_ada' } });
const history: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: question }];
await session.userMessage(question);

for (let step = 0; step < 10; step++) {
  const { instructions, tools } = await session.tools();
  const { choices } = await openai.chat.completions.create({
    model,
    tools,
    messages: [{ role: 'system', content: instructions }, ...history],
  });
  const reply = choices[0]?.message;
  if (!reply?.tool_calls?.length) {
    console.log(reply?.content);
    break;
  }
  history.push(reply, ...(await session.run(reply.tool_calls)).messages);
}
await session.end();
