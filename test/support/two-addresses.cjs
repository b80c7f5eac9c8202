// Preloaded into the service: gives the name slow.test two loopback addresses, and leaves a file once it is dialled.
const dns = process.getBuiltinModule('node:dns');
const { lookup } = dns;

dns.lookup = (name, options, callback) => {
  if (name !== 'slow.test') return lookup(name, options, callback);
  setImmediate(() => {
    callback(
      null,
      ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, family: 4 })),
    );
    setImmediate(() => process.getBuiltinModule('node:fs').writeFileSync(process.env.DIALLED_MARKER, ''));
  });
};
