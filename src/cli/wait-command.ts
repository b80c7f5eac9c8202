import type { Command } from 'commander';
import { createClient } from './client.js';
import { isForPerson, printJson, printRecord } from './output.js';

/** `logs wait`. */
export function addWait(logs: Command): void {
  const command = logs
    .command('wait <runId>')
    .description('Wait until a run has ended, and print it. Exits with 1 unless it succeeded')
    .action(async (runId: string) => {
      const run = await createClient().waitForRun(runId);
      if (isForPerson(command.optsWithGlobals())) printRecord(run);
      else printJson(run);
      if (run.error) process.exitCode = 1;
    });
}
