import { getSystemErrorMap } from 'node:util';
import { Command } from 'commander';
import { stringifyJson, ToolyardError } from '../../sdk/src/index.js';
import { codeOf, messageOf } from '../common/errors.js';
import { VERSION } from '../platform/config/package.js';
import { addApiCommands } from './api-commands.js';
import { addCatalogueCommands, extendDescribeChange, extendRevert } from './change-commands.js';
import { extendChat } from './chat-command.js';
import { extendImport } from './import-command.js';
import { extendConnect, extendSync } from './mcp-server-commands.js';
import { plain } from './output.js';
import { addPush } from './push-command.js';
import { addWait } from './wait-command.js';

// Loaded on demand, so that the other commands start without the server's code.
const server = (): Promise<typeof import('./serve.js')> => import('./serve.js');
const maintenance = (): Promise<typeof import('./maintenance.js')> => import('./maintenance.js');

function createProgram(): Command {
  const program = new Command('toolyard')
    .description('Define what your AI agents can do, run it exactly, and keep the record.')
    .version(VERSION)
    .option('--json', 'Print JSON, as in a pipe.')
    .showHelpAfterError('Add --help to see the options.');

  const local = (usage: string, description: string): Command =>
    program.command(usage).description(description).helpGroup('Service:');
  local('serve', 'Start the service').action(async () => (await server()).serve());
  local('recover-key', 'Print a new admin key')
    .option('--account <id>', 'By default the first account.', Number)
    .action(async ({ account }: { account?: number }) => (await maintenance()).recoverKey(account));
  local('rotate-key', 'Move the data to a new encryption key').action(async () =>
    (await maintenance()).rotateKey(),
  );
  local('backup [file]', 'Write everything to a file, or to standard output').action(async (file?: string) =>
    (await maintenance()).backup(file),
  );
  local('restore [file]', 'Load a backup into an empty database').action(async (file?: string) =>
    (await maintenance()).restore(file),
  );
  local('fetch-model <folder>', "Download search's embedding model, for a service that cannot").action(
    async (folder: string) => (await import('./fetch-model.js')).fetchModel(folder),
  );

  program
    .command('mcp <agentId>')
    .description("Serve an agent's tools over standard input and output")
    .helpGroup('Service:')
    .action(async (agentId: string) => (await import('./mcp-bridge.js')).bridge(agentId));

  addCatalogueCommands(program);
  addApiCommands(program);
  const find = (parent: Command, name: string): Command =>
    parent.commands.find((command) => command.name() === name) as Command;
  extendImport(find(find(program, 'tools'), 'import'));
  extendSync(find(find(program, 'mcp-servers'), 'sync'));
  extendConnect(find(find(program, 'mcp-servers'), 'connect'));
  extendChat(find(find(program, 'sessions'), 'chat'));
  extendDescribeChange(find(find(program, 'changes'), 'describe'));
  extendRevert(find(find(program, 'changes'), 'revert'));
  const modules = find(program, 'modules');
  addPush(modules.summary(`push, ${modules.summary()}`));
  const logs = find(program, 'logs');
  addWait(logs.summary(`${logs.summary()}, wait`));
  return program;
}

export async function run(argv: string[]): Promise<void> {
  const program = createProgram();
  // Standard output may close early, as when it is piped into `head`. That is no failure.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(error instanceof ToolyardError ? describe(error, program.opts()) : plain(explain(error)));
    process.exitCode = 1;
  }
  // A failed start may leave threads behind, so the process ends here, once its output is out.
  process.stdout.write('', () => process.exit());
}

/** Node's own message for a file begins with a code and a system call, which mean nothing to a user. */
function explain(error: unknown): string {
  const { errno = 0, path } = error as NodeJS.ErrnoException;
  const [, cause] = getSystemErrorMap().get(errno) ?? [];
  return path && cause ? `${path}: ${cause}` : messageOf(error);
}

function describe({ code, message, details, requestId }: ToolyardError, options: { json?: boolean }): string {
  if (options.json || !process.stderr.isTTY)
    return stringifyJson({ ok: false, error: { code, message, details, requestId } }, 2);
  const lines = details?.issues?.length ? details.issues.map((issue) => issue.message) : [message];
  if (details?.connectUrl) lines.push(`Sign in at ${details.connectUrl}`);
  return plain(`Error (${code}): ${lines.join('\n  ')}`);
}
