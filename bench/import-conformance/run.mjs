// Usage: node bench/import-conformance/run.mjs <folder of OpenAPI documents>
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import RefParser from '@apidevtools/json-schema-ref-parser';
import { parse as parseYaml } from 'yaml';
import { convertDocument } from '../../dist/src/editing/openapi-import/convert-document.js';
import { stringifyJson } from '../../dist/src/common/json.js';
import { schemaOf } from '../../dist/src/templates/compile-arguments.js';
import { startPrism } from './prism.mjs';
import { generateRequests, signIn } from './requests.mjs';

const TARGET_SHARE = 0.97;
const TIMED_RUNS = 15;

const convert = (text, options) =>
  convertDocument(text, options, () => Promise.reject(new Error('the benchmark fetches nothing')));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

/** The size of the schema that a model is given. */
function schemaChars(tool) {
  const described = (argument) => ({ description: argument.description, ...schemaOf(argument) });
  return stringifyJson({
    type: 'object',
    properties: Object.fromEntries(tool.arguments.map((argument) => [argument.name, described(argument)])),
    required: tool.arguments.filter(({ required }) => required).map(({ name }) => name),
  }).length;
}

async function elapsedMs(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** In turns, so that other load on the machine slows both alike. */
async function reportTime(file, text) {
  const parse = file.endsWith('.json') ? JSON.parse : parseYaml;
  const [resolving, converting] = [[], []];
  for (let run = 0; run < TIMED_RUNS; run++) {
    resolving.push(
      await elapsedMs(() => RefParser.dereference(parse(text), { resolve: { external: false } })),
    );
    converting.push(await elapsedMs(() => convert(text, { baseUrl: '{BASE_URL}' })));
  }
  const [baseline, own] = [resolving, converting].map(median);
  const ratio = (own / baseline).toFixed(1);
  console.log(
    `  time: ${own.toFixed(0)} ms, ${ratio} times the ${baseline.toFixed(0)} ms to parse and resolve`,
  );
}

function reportCauses(failures) {
  const byCause = new Map();
  for (const { operation, reason } of failures)
    byCause.set(reason, [...(byCause.get(reason) ?? []), operation]);
  for (const [cause, all] of byCause) console.log(`    ${all.length} x ${cause} [${all[0]}]`);
}

function reportTools({ tools, skipped }) {
  const operations = tools.length + skipped.length;
  const withFiles = tools.filter((tool) => tool.arguments.some(({ dataType }) => dataType === 'FILE'));
  console.log(`  tools: ${share(tools.length, operations)}, ${withFiles.length} with a file argument`);
  reportCauses(skipped);
  const sizes = tools.map(schemaChars);
  console.log(`  schema characters: median ${median(sizes)}, largest ${Math.max(...sizes)}`);
  if (tools.length < operations * TARGET_SHARE) process.exitCode = 1;
}

/** A validator wants a parameter that repeats the sign-in, so it is bound, as the import's warning offers. */
function bindSignIn({ warnings }) {
  const names = warnings.flatMap(
    (warning) => /^"(.+)" in the \w+ carries the sign-in/.exec(warning)?.[1] ?? [],
  );
  return Object.fromEntries(names.map((name) => [name, { value: 'secret' }]));
}

async function reportRequests(text, prism, bind) {
  const { tools, warnings } = await convert(text, { baseUrl: prism.origin, bind });
  const failures = [];
  let total = 0;
  for (const tool of tools) {
    for (const request of generateRequests(tool)) {
      total++;
      const reason = request ? await prism.rejection(signIn(request, warnings)) : 'no arguments generated';
      if (reason) failures.push({ operation: tool.operation, reason });
    }
  }
  const bound = Object.keys(bind).join(', ');
  console.log(
    `  accepted by Prism${bound && ` with ${bound} bound`}: ${share(total - failures.length, total)}`,
  );
  reportCauses(failures);
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Give a folder of OpenAPI documents');
for (const name of (await readdir(folder)).filter((name) => /\.(json|ya?ml)$/.test(name)).sort()) {
  const file = join(folder, name);
  const text = await readFile(file, 'utf8');
  console.log(`${name} (${(text.length / 1e6).toFixed(2)} MB)`);
  const conversion = await convert(text, { baseUrl: '{BASE_URL}' });
  reportTools(conversion);
  await reportTime(file, text);
  const prism = await startPrism(file);
  try {
    await reportRequests(text, prism, {});
    const bind = bindSignIn(conversion);
    if (Object.keys(bind).length > 0) await reportRequests(text, prism, bind);
  } finally {
    prism.stop();
  }
}
