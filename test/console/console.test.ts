// One file, so that all of the journeys share one service and one browser.
import { useUpstream } from '../support/upstream.js';
import { accessJourneys } from './access.js';
import { agentJourneys } from './agents.js';
import { describeInBrowser } from './browser.js';
import { logJourneys } from './logs.js';
import { playgroundJourneys } from './playground.js';
import { pythonJourneys } from './python.js';
import { screenChecks } from './screens.js';
import { toolJourneys } from './tools.js';

describeInBrowser('the console', (newVisit) => {
  const upstream = useUpstream();
  accessJourneys(newVisit, upstream);
  pythonJourneys(newVisit);
  toolJourneys(newVisit, upstream);
  agentJourneys(newVisit, upstream);
  playgroundJourneys(newVisit, upstream);
  logJourneys(newVisit, upstream);
  screenChecks(newVisit, upstream);
});
