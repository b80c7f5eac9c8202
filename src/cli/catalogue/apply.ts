import { statSync } from 'node:fs';
import { type Schemas, ToolyardError } from '../../../sdk/src/index.js';
import type { ListName } from '../../change-control/config/config.js';
import type { Issue } from '../../common/issue.js';
import { isJsonObject, isSameJson, type Json, type JsonObject } from '../../common/json.js';
import { groupBy } from '../../common/lists.js';
import { readEnvironment } from '../../platform/config/settings.js';
import { createClient } from '../client.js';
import { printJson } from '../output.js';
import { FORMATS } from './formats.js';
import { countChanges, printAftermath, printChanges, printRemarks } from './print-changes.js';
import { Progress } from './progress.js';
import { type Found, readCatalogueFolder } from './read-folder.js';
import { fromSdkJson, toSdkJson } from './sdk-json.js';
import type { Remark } from './source.js';
import { FromEnv } from './yaml-file.js';

export interface ApplyFlags {
  dryRun?: boolean;
  prune?: boolean;
  force?: boolean;
  json?: boolean;
}

type Report = Schemas['ApplyReport'];

// As with `terraform plan -detailed-exitcode`.
const WOULD_CHANGE = 2;

/** `toolyard apply`. */
export async function apply(root: string, { json, ...flags }: ApplyFlags): Promise<void> {
  const client = createClient();
  const progress = new Progress();
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${root} is not a folder`);
  const { found, problems, warnings } = readCatalogueFolder(root, progress);
  progress.clear();
  printRemarks(warnings, 'warning');
  if (found.length === 0 && problems.length === 0)
    throw new Error(`${root} has nothing in ${Object.keys(FORMATS).join(', ')}. Is it the right folder?`);

  const byList = groupBy(withEnvironment(found, problems), ({ list }) => list);
  // A file that cannot be read goes as a document that the service refuses, so that the others are still checked.
  const toDoc = ({ list, name, source }: Found): Json =>
    source?.doc ?? { [list === 'tools' ? 'callName' : 'name']: name, unreadable: true };
  const config = toSdkJson(
    Object.fromEntries([...byList].map(([list, own]) => [list, own.map(toDoc)])),
  ) as Schemas['Config'];
  const send = (dryRun: boolean): Promise<Report | undefined> =>
    progress
      .during(
        `${dryRun ? 'Planning' : 'Applying'} ${found.length.toLocaleString('en')} resources`,
        client.config.apply({ config, ...flags, dryRun }),
      )
      .catch((error: unknown) => void problems.push(...locateIssues(error, root, byList)));

  const plansFirst = (flags.prune && !json) || problems.length > 0;
  const plan = flags.dryRun || plansFirst ? await send(true) : undefined;
  const goesOn = !flags.dryRun && problems.length === 0;
  if (goesOn && plan) printChanges(plan.changes);
  const report = goesOn ? await send(false) : plan;
  if (!report || problems.length > 0) return refuse(problems, json);

  if (json) printJson(report);
  else printReport(report, !goesOn, goesOn ? plan : undefined);
  if (flags.dryRun && report.changes.length > 0) process.exitCode = WOULD_CHANGE;
}

/** Fills in each `fromEnv`. An empty variable counts as unset, since that is how CI systems give a secret that they lack. */
function withEnvironment(all: Found[], problems: Remark[]): Found[] {
  const environment = readEnvironment();
  return all.map((found) => {
    const { source } = found;
    if (!source) return found;
    const before = problems.length;
    const fill = (value: Json, path: Issue['path']): Json => {
      if (Array.isArray(value)) return value.map((item, index) => fill(item, [...path, index]));
      if (!isJsonObject(value)) return value;
      if (!(value instanceof FromEnv))
        return Object.fromEntries(
          Object.entries(value).map(([name, item]) => [name, fill(item, [...path, name])]),
        );
      const given = Object.hasOwn(environment, value.fromEnv) && environment[value.fromEnv];
      if (!given)
        problems.push({
          ...source.locate(path),
          message: `The environment variable ${value.fromEnv} is not set, or is empty`,
        });
      return given || '';
    };
    const doc = fill(source.doc, []) as JsonObject;
    return { ...found, source: problems.length > before ? undefined : { ...source, doc } };
  });
}

function locateIssues(error: unknown, root: string, byList: Map<ListName, Found[]>): Remark[] {
  if (!(error instanceof ToolyardError) || !error.details?.issues) throw error;
  return error.details.issues.flatMap(({ path: [top, list, index, ...path], message }): Remark[] => {
    const found = top === 'config' ? byList.get(list as ListName)?.[index as number] : undefined;
    if (!found)
      return [{ file: root, message: top === 'force' ? message.replace(/force$/, '--force') : message }];
    if (!found.source) return [];
    const given = path.reduce<unknown>(
      (value, step) => (value as JsonObject | undefined)?.[step],
      found.source.doc,
    );
    // YAML reads `{name}` as a mapping with one empty member.
    const isPlaceholder =
      isJsonObject(given) && Object.values(given).length === 1 && Object.values(given)[0] === null;
    return [
      {
        ...found.source.locate(path),
        message: isPlaceholder ? `${message}. Put a {placeholder} in quotes` : message,
      },
    ];
  });
}

function refuse(problems: Remark[], json?: boolean): void {
  process.exitCode = 1;
  const sorted = problems.toSorted((a, b) => a.file.localeCompare(b.file) || (a.line ?? 0) - (b.line ?? 0));
  if (json) return printJson({ ok: false, problems: sorted });
  printRemarks(sorted, 'error');
  console.error(
    `\n${problems.length} ${problems.length === 1 ? 'problem' : 'problems'}. Nothing was changed.`,
  );
}

/** `shown` is a plan that has been printed already. */
function printReport(report: Report, isDryRun: boolean, shown?: Report): void {
  const { changes, changeId } = report;
  const isAsShown = shown && isSameJson(fromSdkJson(shown.changes), fromSdkJson(changes));
  if (shown && !isAsShown) console.log('The catalogue was edited meanwhile, so this is what was applied:\n');
  if (!isAsShown) printChanges(changes);
  printAftermath(report);
  if (changes.length === 0) console.log('No changes. The catalogue matches the files.');
  else if (isDryRun) console.log(`Plan: ${countChanges(changes, false)}. Nothing was changed.`);
  else
    console.log(
      `Applied: ${countChanges(changes, true)}. To take it back: toolyard changes revert ${changeId} --batch`,
    );
}
