const common = {
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  modulePathIgnorePatterns: ['/dist/'],
};

export default {
  testTimeout: 60_000,
  maxWorkers: '100%',
  projects: [
    { ...common, displayName: 'unit', testMatch: ['<rootDir>/{src,sdk/src}/**/*.spec.ts'] },
    { ...common, displayName: 'service', testMatch: ['<rootDir>/test/**/*.test.ts'] },
  ],
};
