const common = {
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1', '^@toolyard/sdk$': '<rootDir>/sdk/src/index.ts' },
  modulePathIgnorePatterns: ['/dist/', '/bench/', '<rootDir>/.cache/'],
};

export default {
  testTimeout: 120_000,
  maxWorkers: '100%',
  projects: [
    { ...common, displayName: 'unit', testMatch: ['<rootDir>/{src,sdk/src,console/src}/**/*.spec.ts'] },
    { ...common, displayName: 'sandbox', testMatch: ['<rootDir>/test/sandbox/*.test.ts'] },
    {
      ...common,
      displayName: 'service',
      testMatch: ['<rootDir>/test/{,console/}*.test.ts'],
      globalSetup: '<rootDir>/test/support/global-setup.js',
    },
  ],
};
