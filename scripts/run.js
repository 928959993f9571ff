// Usage: node scripts/run.js FILE [ARGS...]. Installs what is missing, then runs FILE under the project's Node.js.
import { bootstrap, replaceWith } from './bootstrap.js';

await bootstrap({ needsDevPackages: true });
await replaceWith(process.execPath, process.argv.slice(2));
