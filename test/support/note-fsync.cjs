// Preloaded into the service: leaves a file behind whenever any thread syncs one.
const fs = process.getBuiltinModule('node:fs');
const { fsyncSync } = fs;

fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  fs.writeFileSync(process.env.FSYNC_MARKER, '');
};
process.getBuiltinModule('node:module').syncBuiltinESMExports();
