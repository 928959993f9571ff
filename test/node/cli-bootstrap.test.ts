import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isInstalled } from '../../scripts/bootstrap.js';

const LOCKED = {
  '': {},
  'node_modules/node': { version: '1.0.0' },
  'node_modules/tool': { version: '2.0.0', dev: true },
  'node_modules/other-platform': { version: '3.0.0', optional: true },
};

function project(files) {
  const root = mkdtempSync(join(tmpdir(), 'skein-bootstrap-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries({ 'package-lock.json': { packages: LOCKED }, ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o755 });
  }
  return root;
}

function installed(versions) {
  const entries = Object.entries(versions).map(([name, version]) => [`node_modules/${name}`, { version }]);
  return {
    'node_modules/.package-lock.json': { packages: Object.fromEntries(entries) },
    ...Object.fromEntries(entries.map(([path, manifest]) => [`${path}/package.json`, manifest])),
  };
}

/** Runs scripts/run.js in a project whose `npm` is the given shell script. */
function runFirstCommand(npm, program, files = {}) {
  const root = project({
    'package.json': { type: 'module' },
    'path/npm': `#!/bin/sh\n${npm}`,
    'main.js': program,
    ...files,
  });
  cpSync(new URL('../../scripts', import.meta.url), join(root, 'scripts'), { recursive: true });
  const env = { ...process.env, PATH: `${join(root, 'path')}:${process.env.PATH}` };
  const run = () =>
    spawnSync(process.execPath, ['scripts/run.js', 'main.js', 'a b'], { cwd: root, env, encoding: 'utf8' });
  return { root, run };
}

test('an install counts only when it is whole and matches the lockfile', () => {
  const whole = installed({ node: '1.0.0', tool: '2.0.0' });
  const without = (path) => Object.fromEntries(Object.entries(whole).filter(([name]) => name !== path));
  expect(isInstalled(project(whole), true)).toBe(true);
  expect(isInstalled(project({}), true)).toBe(false);
  expect(isInstalled(project(without('node_modules/.package-lock.json')), true)).toBe(false);
  expect(isInstalled(project(without('node_modules/tool/package.json')), true)).toBe(false);
  expect(isInstalled(project(installed({ node: '0.9.0', tool: '2.0.0' })), true)).toBe(false);
});

test('the CLI does without development packages, and the tests do not', () => {
  const root = project(installed({ node: '1.0.0' }));
  expect([isInstalled(root, false), isInstalled(root, true)]).toEqual([true, false]);
});

test('installs once, on stderr, then passes on arguments and the exit code', () => {
  const packages = Object.entries(installed({ node: '1.0.0', tool: '2.0.0' }));
  const { root, run } = runFirstCommand(
    `echo "$1" >> calls; echo added; cp -R cache/node_modules .; mkdir node_modules/node/bin
     ln -s '${process.execPath}' node_modules/node/bin/node`,
    'console.log(process.argv[2]); process.exit(7)',
    Object.fromEntries(packages.map(([path, content]) => [`cache/${path}`, content])),
  );
  expect(run()).toMatchObject({ status: 7, stdout: 'a b\n', stderr: expect.stringContaining('added') });
  expect(run()).toMatchObject({ status: 7, stdout: 'a b\n', stderr: '' });
  expect(readFileSync(join(root, 'calls'), 'utf8')).toBe('ci\n');
});

test('a failed install stops the command and leaves no lock', () => {
  const { root, run } = runFirstCommand('exit 3', 'console.log("ran")');
  expect(run()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('"npm ci" failed') });
  expect(existsSync(join(root, '.skein/install.pid'))).toBe(false);
});
