import type { Schemas } from '@toolyard/sdk';

interface Kind {
  /** Whether the tool is a request, which has a template, a preview, retries and an HTTP status. */
  isRequest: boolean;
  /** Whether code declares its arguments, so that they cannot be added or removed here. */
  hasFixedArguments: boolean;
  testHint: string;
}

const KINDS: Record<NonNullable<Schemas['Tool']['type']>, Kind> = {
  API_CALL: { isRequest: true, hasFixedArguments: false, testHint: 'A test sends a real request.' },
  PYTHON: { isRequest: false, hasFixedArguments: true, testHint: 'A test runs the real function.' },
};

export function kindOf({ type }: { type?: Schemas['Tool']['type'] | null }): Kind {
  return KINDS[type ?? 'API_CALL'];
}
