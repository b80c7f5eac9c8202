import config from './jest.config.js';

// Checks by other people's tools, and installs from outside. They download packages, so `npm test` leaves them out.
export default {
  ...config.projects.find(({ displayName }) => displayName === 'service'),
  displayName: 'outside',
  testMatch: ['<rootDir>/test/outside/*.test.ts'],
  testTimeout: 900_000,
  maxWorkers: 1,
};
