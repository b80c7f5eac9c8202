import config from './jest.config.js';

// Checks by other people's tools, installs from outside, and upgrades from each release.
// They download packages, so `npm test` leaves them out.
export default {
  ...config.projects.find(({ displayName }) => displayName === 'service'),
  displayName: 'outside',
  testMatch: ['<rootDir>/test/{outside,upgrade}/*.test.ts'],
  testTimeout: 900_000,
  maxWorkers: 1,
};
