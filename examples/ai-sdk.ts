import { openai } from '@ai-sdk/openai';
import { toAiSdk } from '@toolyard/sdk/ai';
import { generateText, stepCountIs } from 'ai';
import { agentId, model, question, toolyard } from './client.js';

const session = await toolyard.startSession({ agentId, variables: { customerId: 'c_ada' } });
const { text } = await generateText({
  model: openai(model),
  prompt: question,
  stopWhen: stepCountIs(10),
  ...(await toAiSdk(session)),
});
console.log(text);
await session.end();
