import { expect, it } from '@jest/globals';
import { readdirSync } from 'node:fs';
import { ENCRYPTION_KEY, useInstallations } from '../support/service.js';

const install = useInstallations();

const NEW_KEY = { TOOLYARD_ENCRYPTION_KEY: Buffer.alloc(32, 9).toString('base64') };
const BOTH_KEYS = { ...NEW_KEY, TOOLYARD_PREVIOUS_ENCRYPTION_KEY: ENCRYPTION_KEY };

it('a generated key is rotated while the key of an earlier move is still set', async () => {
  const installation = await install({ postgres: '' });
  await (await installation.start()).stop();
  const moved = { ...BOTH_KEYS, TOOLYARD_ENCRYPTION_KEY: undefined };
  expect(await installation.run(['rotate-key'], moved)).toMatchObject({ code: 0 });
  expect(readdirSync(installation.dataDir).filter((name) => name.includes('.key'))).toEqual([
    'encryption.key',
  ]);
});
