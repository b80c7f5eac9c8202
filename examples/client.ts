// What the examples share. They are type-checked against each provider's official SDK, with no cast.
import { Toolyard } from '@toolyard/sdk';

const baseUrl = process.env.TOOLYARD_URL ?? 'http://127.0.0.1:3000';
const apiKey = process.env.TOOLYARD_API_KEY ?? '';
export const agentId = process.env.AGENT_ID ?? '';
export const model = process.env.MODEL ?? '';
export const question = 'Where is my order?';

export const toolyard = new Toolyard({ baseUrl, apiKey });
