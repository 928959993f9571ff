import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { RELEASE, unpackRelease } from '../released.ts';
import { crawlCommand, skein } from '../skein.ts';
import type { Crawler } from '../types.ts';

const FOLDER = join(import.meta.dirname, '../../.skein', RELEASE);
const BIN = join(FOLDER, 'bin/skein.js');

/** It extracts nothing by default, so it is a peer only in the workloads without content. */
export const firstRelease: Crawler = {
  name: 'First release',
  setup: `The same command at commit ${RELEASE}, with the dependencies of that commit.`,
  prepare(): void {
    if (!existsSync(BIN)) {
      mkdirSync(FOLDER, { recursive: true });
      unpackRelease(FOLDER);
    }
    // Any command installs what is missing, which must not fall into a timed run.
    execFileSync(process.execPath, [BIN, '--version'], { stdio: ['ignore', 'ignore', 'inherit'] });
  },
  command: (job) => crawlCommand(BIN, job),
  pages: skein.pages,
};
