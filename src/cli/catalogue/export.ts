import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Schemas, Toolyard } from '../../../sdk/src/index.js';
import type { ListName } from '../../change-control/config/config.js';
import { withUnixLines } from '../../change-control/documents/document.js';
import { labelItems } from '../../change-control/documents/places.js';
import { decodeFile } from '../../common/decode-file.js';
import { isJsonObject, type Json, type JsonObject, toText } from '../../common/json.js';
import { readEnvironment } from '../../platform/config/settings.js';
import { lacksSecret } from '../../templates/withheld.js';
import { createClient } from '../client.js';
import { plain, printJson } from '../output.js';
import { chooseFileName, FORMATS, nameOf, YAML_ENDING } from './formats.js';
import { printRemarks } from './print-changes.js';
import { Progress } from './progress.js';
import { type Found, readCatalogueFolder } from './read-folder.js';
import { fromSdkJson } from './sdk-json.js';
import type { Remark } from './source.js';
import { FromEnv } from './yaml-file.js';

/** What became of the resource that a file once stood for. */
type Fate = { renamedTo: string } | 'deleted' | 'exists';

interface Output {
  path: string;
  /** The file or folder that it has now, under this name or a former one. */
  present?: string;
  files: Map<string, string | null>;
}

// These say how to get from one state to the next, which the service does not store.
const FILE_ONLY = ['renamedFrom', 'renamedStates', 'previousName'];

/** `toolyard export`. It revises the files that are there, so their comments and `fromEnv` stay. */
export async function exportTo(root: string, { json }: { json?: boolean }): Promise<void> {
  const client = createClient();
  const progress = new Progress();
  const config = fromSdkJson(await progress.during('Exporting', client.config.get())) as Record<
    ListName,
    JsonObject[]
  >;
  const { found, problems } = existsSync(root)
    ? readCatalogueFolder(root, progress)
    : { found: [], problems: [] };
  progress.clear();
  printRemarks(problems, 'error');
  if (problems.length > 0) throw new Error('Nothing was written. Mend or remove those files first');

  const [outputs, removed, warnings]: [Output[], string[], Remark[]] = [[], [], []];
  for (const [list, docs] of Object.entries(config) as [ListName, JsonObject[]][]) {
    const own = found.filter((each) => each.list === list);
    const present = new Map(own.map((each) => [each.name, each]));
    const names = new Set(docs.map((doc) => nameOf(list, doc)));
    const stale = own.filter(({ name }) => !names.has(name));
    const fates = stale.length > 0 ? await findFates(client, list) : new Map<string, Fate>();
    for (const each of stale) {
      const fate = fates.get(each.name);
      if (typeof fate === 'object' && names.has(fate.renamedTo) && !present.has(fate.renamedTo))
        present.set(fate.renamedTo, each);
      else if (!fate)
        warnings.push({ file: each.path, message: 'Kept, though the account does not have it' });
      else if (fate !== 'exists') removed.push(each.path);
    }
    const taken = new Set(own.map(({ path }) => basename(path).replace(YAML_ENDING, '').toLowerCase()));
    for (const [index, doc] of docs.entries()) {
      progress.count(`Writing ${list}:`, index, docs.length);
      outputs.push(planOutput(root, list, doc, present.get(nameOf(list, doc)), taken, warnings));
    }
  }

  mkdirSync(root, { recursive: true });
  const written = outputs.flatMap(store);
  for (const path of removed) rmSync(path, { recursive: true });
  progress.clear();
  printRemarks(warnings, 'warning');
  if (json) return printJson({ resources: outputs.length, written, removed });
  for (const path of removed) console.log(plain(`Removed ${path}`));
  console.log(
    plain(
      `Exported ${outputs.length.toLocaleString('en')} resources to ${root}. Files changed: ${written.length.toLocaleString('en')}.`,
    ),
  );
}

function planOutput(
  root: string,
  list: ListName,
  stored: JsonObject,
  found: Found | undefined,
  taken: Set<string>,
  warnings: Remark[],
): Output {
  const name = nameOf(list, stored);
  const isRenamed = found !== undefined && found.name !== name;
  const path =
    found && !isRenamed
      ? found.path
      : join(found ? dirname(found.path) : join(root, list), chooseFileName(list, name, taken));
  const differs = (variable: string): number =>
    warnings.push({
      file: path,
      message: `Kept fromEnv, though the account has another value than ${variable}`,
    });
  const doc = keepOwnParts(stored, found?.source?.doc, differs) as JsonObject;
  if (isRenamed) doc.renamedFrom = found.name;
  return { path, present: found?.path, files: FORMATS[list].write(path, doc, found?.path) };
}

/** Carries over from the present file what only a file can say. */
function keepOwnParts(stored: Json, present: unknown, differs: (variable: string) => void): Json {
  if (present instanceof FromEnv) {
    const local = readEnvironment()[present.fromEnv];
    if (local && local !== toText(stored) && !lacksSecret(stored)) differs(present.fromEnv);
    return present;
  }
  if (Array.isArray(stored) && Array.isArray(present)) {
    const items = labelItems(present);
    return [...labelItems(stored)].map(([label, item]) =>
      keepOwnParts(item as Json, items.get(label), differs),
    );
  }
  if (!isJsonObject(stored) || !isJsonObject(present)) return stored;
  // A `fromEnv` may give a default, which an export leaves out.
  const own = Object.entries(present).filter(
    ([name, value]) => FILE_ONLY.includes(name) || value instanceof FromEnv,
  );
  const merged = Object.entries(stored).map(
    ([name, value]) => [name, keepOwnParts(value, present[name], differs)] as const,
  );
  return Object.fromEntries([...merged, ...own.filter(([name]) => !Object.hasOwn(stored, name))]);
}

/** The history tells a file whose resource has gone from one that was never applied, which must not be lost. */
async function findFates(client: Toolyard, list: ListName): Promise<Map<string, Fate>> {
  const resourceType = list.slice(0, -1).toUpperCase() as Schemas['ChangeSummary']['resourceType'];
  const namesNow = new Map<number | string, string | null>();
  const fates = new Map<string, Fate>();
  for await (const change of client.changes.list({ resourceType, limit: 1000 })) {
    const name = change.callName ?? change.name;
    if (!namesNow.has(change.resourceId))
      namesNow.set(change.resourceId, change.action === 'DELETED' ? null : name);
    const now = namesNow.get(change.resourceId);
    if (now === name) fates.set(name, 'exists');
    else if (!fates.has(name)) fates.set(name, now ? { renamedTo: now } : 'deleted');
  }
  return fates;
}

/** Returns the files that it changed. One that differs only in its line endings is left as it is. */
function store({ path, present, files }: Output): string[] {
  if (present && present !== path) renameSync(present, path);
  return [...files].flatMap(([file, text]) => {
    const before = existsSync(file) ? decodeFile(readFileSync(file), file) : null;
    if (
      before === text ||
      (before !== null && /\.(?:ya?ml|md|py|txt)$/i.test(file) && withUnixLines(before) === text)
    )
      return [];
    if (text === null) {
      rmSync(file);
      if (readdirSync(dirname(file)).length === 0 && dirname(file) !== path) rmdirSync(dirname(file));
    } else {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    return file;
  });
}
