#!/usr/bin/env node
import module from 'node:module';
import { bootstrap, IS_CHECKOUT } from '../scripts/bootstrap.js';

await bootstrap({ needsDevPackages: false });
module.enableCompileCache();
await import(IS_CHECKOUT ? '../src/node/cli/main.ts' : '../dist/package/src/node/cli/main.js');
