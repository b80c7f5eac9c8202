// Installs and builds whatever is missing or out of date, so that a fresh clone needs only Node.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const STEPS = [
  {
    doing: 'Installing packages',
    makes: 'node_modules/.package-lock.json',
    from: ['package-lock.json'],
    command: 'npm ci --include=dev --ignore-scripts --loglevel=error',
  },
  {
    doing: 'Building the service',
    makes: 'dist/src/main.js',
    from: ['src', 'migrations', 'sdk/src', 'examples', 'bench/src'],
    command: 'npm run --silent build:service',
  },
  {
    doing: 'Building the console',
    makes: 'console/dist/index.html',
    from: ['console/src', 'console/index.html', 'sdk/src'],
    command: 'npm run --silent build:console',
  },
];

function lastChange(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

// As npm's `prepare` step, it runs inside an install already.
const steps = process.env.npm_lifecycle_event === 'prepare' ? STEPS.slice(1) : STEPS;
for (const { doing, makes, from, command } of steps) {
  if (lastChange(makes) >= Math.max(...from.map(lastChange))) continue;
  console.error(`${doing}…`);
  execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });
}
