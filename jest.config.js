import { availableParallelism } from 'node:os';

const common = {
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1', '^@toolyard/sdk$': '<rootDir>/sdk/src/index.ts' },
  modulePathIgnorePatterns: ['/dist/', '/bench/', '<rootDir>/.cache/'],
};

const withService = {
  ...common,
  globalSetup: '<rootDir>/test/support/global-setup.js',
  globalTeardown: '<rootDir>/test/support/global-teardown.js',
};

// CONTRIBUTING.md says what each of these holds, and which command runs it.
export default {
  testTimeout: 120_000,
  // The extra worker uses the cores while a test waits, as for a lease to lapse.
  maxWorkers: availableParallelism() + 1,
  testSequencer: '<rootDir>/test/support/sequencer.js',
  projects: [
    { ...common, displayName: 'unit', testMatch: ['<rootDir>/{src,sdk/src,console/src}/**/*.spec.ts'] },
    { ...common, displayName: 'sandbox', testMatch: ['<rootDir>/test/sandbox/*.test.ts'] },
    { ...withService, displayName: 'service', testMatch: ['<rootDir>/test/*.test.ts'] },
    { ...withService, displayName: 'slow', testMatch: ['<rootDir>/test/slow/*.test.ts'] },
    { ...withService, displayName: 'console', testMatch: ['<rootDir>/test/console/*.test.ts'] },
    {
      ...withService,
      displayName: 'outside',
      testMatch: ['<rootDir>/test/{outside,upgrade}/*.test.ts'],
      setupFilesAfterEnv: ['<rootDir>/test/outside/patience.js'],
    },
  ],
};
