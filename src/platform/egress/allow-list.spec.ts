import { expect, it } from '@jest/globals';
import { parseTarget } from '../../templates/target.js';
import { AllowList, isPublicAddress, parseAllowEntry } from './allow-list.js';

it.each([
  ...[
    '0.0.0.0',
    '127.0.0.1',
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.169.254',
    '100.64.0.1',
    '192.0.0.192',
  ],
  ...['198.18.0.1', '224.0.0.1', '240.0.0.1', '255.255.255.255', '168.63.129.16'],
  ...[
    '::',
    '::1',
    'fe80::1',
    'fd00:ec2::254',
    'fec0::1',
    'ff02::1',
    '::ffff:127.0.0.1',
    '::7f00:1',
    '64:ff9b::a00:1',
    '2002:7f00:1::',
  ],
])('%s is not public', (ip) => expect(isPublicAddress(ip)).toBe(false));

it.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])(
  '%s is public',
  (ip) => expect(isPublicAddress(ip)).toBe(true),
);

it.each(['2130706433', '0x7f.1', '0177.0.0.1', '127.1', '①②⑦.0.0.1'])(
  'the host %s is seen as the address it is',
  (host) => {
    expect(parseTarget(`http://${host}/`)?.origin).toBe('http://127.0.0.1');
  },
);

it.each([
  ['CRM.internal', 'crm.internal.', '10.0.0.1', 1, true],
  ['crm.internal', 'other.internal', '10.0.0.1', 1, false],
  ['crm.internal:80', 'crm.internal', '10.0.0.1', 80, true],
  ['crm.internal:80', 'crm.internal', '10.0.0.1', 81, false],
  ['10.0.0.1', 'crm.internal', '::ffff:10.0.0.1', 1, true],
  ['10.0.0.0/24', 'any', '10.0.0.9', 1, true],
  ['10.0.0.0/24', 'any', '10.0.1.9', 1, false],
  ['10.0.0.0/24', 'any', '::1', 1, false],
  ['[::1]:8080', '::1', '::1', 8080, true],
  ['::1', 'localhost', '::1', 1, true],
])('the entry %s for %s at %s port %d gives %s', (entry, host, ip, port, permitted) => {
  expect(new AllowList([entry]).permits(host, ip, port)).toBe(permitted);
});

it.each(['http://crm.internal', '*.internal', 'crm.internal:99999', '10.0.0.0/33', 'a b', ''])(
  'refuses the entry "%s"',
  (entry) => {
    expect(() => parseAllowEntry(entry)).toThrow('is not a host');
  },
);
