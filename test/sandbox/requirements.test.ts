import { describe, expect, it } from '@jest/globals';
import { collectRequirements, parseRequirements } from '../../src/platform/sandbox/index.js';

describe('parseRequirements', () => {
  it.each([
    'requests',
    'zope.interface==6.*',
    'httpx[http2, socks] >= 0.27, < 1',
    'torch (==2.1.0+cpu)',
    'tomli~=2.0; python_version < "3.11" and (os_name == \'posix\' or "arm" not in platform_machine)',
  ])('accepts %s', (line) => {
    expect(parseRequirements(line)).toEqual({ requirements: [line], alerts: [] });
  });

  it('reads a byte order mark, CRLF, comments and continued lines', () => {
    const text = '\ufeff# CRM \\\r\nrequests>=2,\\\r\n\t<3  # pinned\r\n\r\nPyYAML\r\n--pre\r\nsix\\';
    expect(parseRequirements(text)).toEqual({
      requirements: ['requests>=2, <3', 'PyYAML', 'six'],
      alerts: [expect.objectContaining({ severity: 'ERROR', file: 'requirements.txt', line: 6 })],
    });
  });

  it.each([
    ['--no-binary :all:', 'option --no-binary'],
    ['-rother.txt', 'option -r'],
    ['--index-url=https://me:hunter2@index.test/', 'option --index-url is'],
    ['six==1.16.0 --hash=sha256:00', 'option --hash'],
    ['six @ https://me:hunter2@index.test/six.zip', 'URL'],
    ['git+https://code.test/six', 'URL'],
    ['.', 'path'],
    ['six-1.0.tar.gz', 'path'],
    ['six.whl[extra]', 'path'],
    ['requests=2.31', 'not a requirement'],
    ['requests httpx', 'not a requirement'],
    ['six; nonsense', 'not a requirement'],
  ])('refuses %s', (line, cause) => {
    const { requirements, alerts } = parseRequirements(`\n${line}`);
    expect(requirements).toEqual([]);
    expect(alerts).toMatchObject([
      { code: 'invalid_requirement', line: 2, message: expect.stringContaining(cause) },
    ]);
    expect(alerts[0]?.message).not.toContain('hunter2');
  });

  it('refuses a marker that could be split in countless ways', () => {
    const line = `six; ${'os_ainos_aor'.repeat(80)}!`;
    expect(parseRequirements(line).alerts).toHaveLength(1);
  });

  it('adds requirements.txt to the listed requirements', () => {
    const files = [{ name: 'requirements.txt', content: 'six\nrequests' }];
    expect(collectRequirements(['six', '-e .'], files)).toMatchObject({
      requirements: ['six', 'requests'],
      alerts: [{ file: 'requirements', line: 2 }],
    });
  });
});
