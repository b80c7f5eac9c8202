// Preloaded into the service: once the file BREAK_MARKER exists, breaks the embedded engine in the way that it names.
const fs = process.getBuiltinModule('node:fs');
const { isMainThread, workerData } = process.getBuiltinModule('node:worker_threads');

const { fsyncSync } = fs;
const way = () =>
  fs.existsSync(process.env.BREAK_MARKER) && fs.readFileSync(process.env.BREAK_MARKER, 'utf8');

if (!isMainThread && workerData?.directory) {
  fs.fsyncSync = (descriptor) => fsyncSync(way() === 'sync' ? 999_999 : descriptor);
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
  setInterval(() => {
    if (way() === 'exit') process.exit(0);
    if (way() === 'throw') throw new Error('a bug in the thread');
  }, 20).unref();
}
