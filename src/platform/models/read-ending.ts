import type { FinishReason } from 'ai';
import type { Provider } from './providers.js';

type Ending = 'COMPLETE' | 'FILTERED' | 'CUT_OFF' | 'FAILED';

const BY_SDK_REASON: Record<FinishReason, Ending | undefined> = {
  stop: 'COMPLETE',
  'tool-calls': 'COMPLETE',
  length: 'CUT_OFF',
  'content-filter': 'FILTERED',
  error: 'FAILED',
  other: undefined,
};

// The SDK files these reasons under "other". They are Gemini's, and those of servers that imitate OpenAI.
const BY_OWN_REASON = new Map<string, Ending>([
  ['max_tokens', 'CUT_OFF'],
  ['model_length', 'CUT_OFF'],
  ['content_filter', 'FILTERED'],
  ['image_prohibited_content', 'FILTERED'],
  ['image_recitation', 'FILTERED'],
  ['language', 'FILTERED'],
  ['model_armor', 'FILTERED'],
  ['prohibited_content', 'FILTERED'],
  ['recitation', 'FILTERED'],
  ['refusal', 'FILTERED'],
  ['safety', 'FILTERED'],
  ['abort', 'FAILED'],
  ['error', 'FAILED'],
  ['function_call_filter', 'FAILED'],
  ['insufficient_system_resource', 'FAILED'],
  ['malformed_function_call', 'FAILED'],
]);

/** Tells whether the model finished its reply, from the SDK's finish reason and the provider's own. */
export function readEnding(provider: Provider, sdkReason: FinishReason, ownReason?: string): Ending {
  // A reason may carry a detail after a colon, as in "content_filter: SAFETY".
  const [code = ''] = (ownReason ?? '').toLowerCase().split(':');
  const known = BY_SDK_REASON[sdkReason] ?? BY_OWN_REASON.get(code);
  return known ?? (code && provider.failsOnUnknownReason ? 'FAILED' : 'COMPLETE');
}
