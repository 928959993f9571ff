// The code of the first release, taken from the repository's history, as the measure for today's.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const RELEASE = '2a4e6a6';
const ROOT = join(import.meta.dirname, '..');

/** Writes the given paths, or all files, into `folder`. Throws where the checkout lacks that commit. */
export function unpackRelease(folder: string, ...paths: string[]): void {
  const archive = execFileSync('git', ['archive', RELEASE, ...paths], { cwd: ROOT, maxBuffer: 100_000_000 });
  execFileSync('tar', ['-xf', '-', '-C', folder], { input: archive });
}

export async function releasedExtractor(): Promise<(page: { html: string; url: string }) => unknown> {
  const folder = mkdtempSync(join(tmpdir(), 'skein-released-'));
  try {
    unpackRelease(folder, 'src');
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
    writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
    const load = (file: string) => import(pathToFileURL(join(folder, 'src/content', file)).href);
    const [{ digestPage }, { readMetadata }] = await Promise.all([load('article/digest.ts'), load('news/survey.ts')]);
    return ({ html, url }) => digestPage(html, url, { extract: true }, readMetadata(html, url));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
