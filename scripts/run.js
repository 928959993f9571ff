// Usage: node scripts/run.js FILE [ARGS...]. Installs what is missing, then runs FILE under the project's Node.js.
import { bootstrap, replaceWith } from './bootstrap.js';

await bootstrap({ needsDevPackages: true });
// With this condition, `skein-crawler` is the source of this checkout, which needs no build.
await replaceWith(process.execPath, ['--conditions=skein-source', ...process.argv.slice(2)]);
