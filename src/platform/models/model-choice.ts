export const PROVIDERS = ['OPENAI', 'ANTHROPIC', 'GEMINI', 'OPENAI_COMPATIBLE'] as const;

export interface ModelChoice {
  provider: (typeof PROVIDERS)[number];
  model: string;
  baseUrl: string | null;
}
