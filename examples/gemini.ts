import { type Content, GoogleGenAI } from '@google/genai';
import { agentId, model, question, toolyard } from './client.js';

const google = new GoogleGenAI({});
const session = await toolyard.startSession({ agentId, format: 'gemini' });
const contents: Content[] = [{ role: 'user', parts: [{ text: question }] }];

for (let step = 0; step < 10; step++) {
  const { instructions, tools } = await session.tools();
  const response = await google.models.generateContent({
    model,
    contents,
    config: { systemInstruction: instructions, tools },
  });
  const reply = response.candidates?.[0]?.content;
  if (!reply || !response.functionCalls) {
    console.log(response.text);
    break;
  }
  contents.push(reply, ...(await session.run(response.functionCalls)).messages);
}
await session.end();
