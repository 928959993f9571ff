#!/usr/bin/env node
import { bootstrap } from '../scripts/bootstrap.js';

await bootstrap({ needsDevPackages: false });
await import('../src/node/cli/main.ts');
