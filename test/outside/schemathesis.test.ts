import { expect, it } from '@jest/globals';
import { join } from 'node:path';
import { useInstallations } from '../support/service.js';
import { ROOT, run } from './tools.js';

const install = useInstallations();

it('Schemathesis finds no 500, and no reply that differs from the contract', async () => {
  const { dir } = await install({ postgres: '' });
  const isolate = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  const options = (process.env.SCHEMATHESIS ?? '--seed 1 --max-examples 6 --phases examples,fuzzing').split(
    ' ',
  );
  expect(
    await run(dir, 'unshare', [...isolate, join(ROOT, 'test/outside/schemathesis.sh'), ROOT, ...options]),
  ).toMatch(/\d+ generated, \d+ passed/);
});
