import type { Schemas } from '@toolyard/sdk';

export const RUN_TRIGGERS: Record<Schemas['LogEntry']['trigger'], string> = {
  AGENT: 'Model call',
  DIRECT: 'Direct call',
  TEST: 'Test',
  STATE_ENTERED: 'State entered',
  STATE_EXITED: 'State exited',
  TRANSITION: 'Transition',
  SESSION_START: 'Session start',
  USER_MESSAGE: 'User message',
  SESSION_END: 'Session end',
};
