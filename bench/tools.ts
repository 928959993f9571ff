import { spawnSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';

/** The first of `commands` that can be run. */
export function findTool(debianPackage: string, ...commands: string[]): string {
  const found = commands.find((command) => !spawnSync(command, ['-V']).error);
  if (!found) throw new Error(`${commands[0]} is missing. On Debian: apt-get install ${debianPackage}`);
  return found;
}

export async function urlsInJsonl(file: string): Promise<string[]> {
  const lines = (await readFile(file, 'utf8')).split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line).url);
}
