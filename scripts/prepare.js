// npm runs this before it packs the project or installs it elsewhere, but also after each install in a checkout.
import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { bootstrap } from './bootstrap.js';

const { npm_command: command = '', INIT_CWD: typedIn = '.' } = process.env;
const root = realpathSync(fileURLToPath(new URL('..', import.meta.url)));
const isOwnInstall = command === 'ci' || (command === 'install' && realpathSync(typedIn) === root);

if (!isOwnInstall) {
  // `npm pack --dry-run` hands its flag down to the install that the build may need.
  delete process.env.npm_config_dry_run;
  await bootstrap({ needsDevPackages: true });
  await import('./build-package.js');
}
