// One file, so that all of the journeys share one service and one browser.
import { useUpstream } from '../support/upstream.js';
import { accessJourneys } from './access.js';
import { accountJourneys } from './accounts.js';
import { agentJourneys } from './agents.js';
import { approvalJourneys } from './approvals.js';
import { describeInBrowser } from './browser.js';
import { builderChecks } from './builder.js';
import { historyJourneys } from './history.js';
import { keptWork } from './kept-work.js';
import { logJourneys } from './logs.js';
import { playgroundJourneys } from './playground.js';
import { pythonJourneys } from './python.js';
import { screenChecks } from './screens.js';
import { singleActions } from './single-actions.js';
import { toolJourneys } from './tools.js';
import { trueScreens } from './true-screens.js';
import { turnRecords } from './turn-records.js';
import { twoTabs } from './two-tabs.js';

describeInBrowser('the console', (newVisit) => {
  const upstream = useUpstream();
  accessJourneys(newVisit, upstream);
  pythonJourneys(newVisit);
  toolJourneys(newVisit, upstream);
  agentJourneys(newVisit, upstream);
  playgroundJourneys(newVisit, upstream);
  logJourneys(newVisit, upstream);
  approvalJourneys(newVisit, upstream);
  twoTabs(newVisit, upstream);
  keptWork(newVisit, upstream);
  singleActions(newVisit, upstream);
  trueScreens(newVisit, upstream);
  turnRecords(newVisit, upstream);
  builderChecks(newVisit);
  accountJourneys(newVisit, upstream);
  historyJourneys(newVisit, upstream);
  screenChecks(newVisit, upstream);
});
