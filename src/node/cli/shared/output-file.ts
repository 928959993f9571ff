import { randomBytes } from 'node:crypto';
import { constants, createWriteStream, existsSync } from 'node:fs';
import { access, lstat, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../../platform/errors.ts';
import type { ExportFormat } from '../../client/client.ts';
import { explain, PlainError } from '../../shared/errors.ts';
import type { Call } from './command.ts';
import type { Flag } from './flags.ts';
import { size } from './report.ts';
import { PipeClosed, writeOutput } from './terminal.ts';

export const STANDARD_OUTPUT = '-';
export const HTML_FLAG: Flag = { name: 'html', description: "Add each page's HTML to a .jsonl or .csv file." };

export function isFolder(out: string): boolean {
  return out.endsWith('/') || out.endsWith(sep);
}

/** The same output, from whatever folder the command is run in. */
export function absoluteOutput(out: string): string {
  return out === STANDARD_OUTPUT ? out : resolve(out) + (isFolder(out) ? sep : '');
}

const ENDINGS = /(?:\.(?:jsonl|csv|warc\.gz)|llms(?:-full)?\.txt)$/i;

function endingOf(file: string): string {
  const ending = ENDINGS.exec(file)?.[0];
  if (ending) return ending;
  throw new InputError(
    `--out must end in .jsonl, .csv or .warc.gz, or in llms.txt or llms-full.txt, and "${file}" does not. For a folder of Markdown, end it in /`,
  );
}

export function formatOf(file: string): ExportFormat {
  return endingOf(file).toLowerCase().replace(/^\./, '') as ExportFormat;
}

/** The name with `mark` before its ending, so that it still names the same format. */
function marked(file: string, mark: string): string {
  const ending = endingOf(file);
  const stem = file.slice(0, -ending.length);
  return ending.startsWith('.') ? stem + mark + ending : `${stem}${mark.slice(1)}-${ending}`;
}

/** `example.com.jsonl`, for a crawl that starts at that host. */
export function defaultFileName(seed: string | undefined): string {
  const host = seed ? new URL(seed).hostname : '';
  return `${host.replace(/[^\w.]+/g, '-').replace(/^[-.]+|[-.]+$/g, '') || 'crawl'}.jsonl`;
}

/** The file itself when nothing has its name, or else the first free one of `name-2.ext`, `name-3.ext`... */
export function unusedName(file: string): string {
  let name = file;
  for (let copy = 2; existsSync(name); copy++) name = marked(file, `-${copy}`);
  return name;
}

/** Fails now if writing the file would fail after the crawl. Changes nothing. */
export async function checkWritable(file: string): Promise<void> {
  if (file !== STANDARD_OUTPUT && !isFolder(file)) formatOf(file);
  await checkPath(file);
}

/** The same for a file of any name. */
export async function checkPath(file: string): Promise<void> {
  if (file === STANDARD_OUTPUT) return;
  try {
    if (isFolder(file)) return await checkFolder(resolve(file));
    const target = await followLinks(file);
    if (existsSync(target)) {
      if (!(await stat(target)).isFile()) throw new Error('it is not a regular file');
      await access(target, constants.W_OK);
    }
    const probe = temporaryName(target);
    await writeFile(probe, '', { flag: 'wx' });
    await rm(probe);
  } catch (error) {
    throw new InputError(`cannot write ${file}: ${explain(error)}`);
  }
}

/** A folder that is missing will be made in the nearest one above it. */
async function checkFolder(folder: string): Promise<void> {
  if (!existsSync(folder) && dirname(folder) !== folder) return checkFolder(dirname(folder));
  if (!(await stat(folder)).isDirectory()) throw new Error(`${folder} is not a folder`);
  await access(folder, constants.W_OK);
}

/** A free name for the present content of `file`, such as `site.earlier.jsonl`, in the folder that really holds it. */
export async function asideName(file: string): Promise<string> {
  const name = marked(basename(file), '.earlier');
  return unusedName(
    join((await lstat(file)).isSymbolicLink() ? dirname(await followLinks(file)) : dirname(file), name),
  );
}

/**
 * The file is either whole and on disk, or as it was before. What it held before is kept under the name `aside`, if
 * that is given. Resolves with its size.
 */
export async function writeAtomically(
  file: string,
  content: AsyncIterable<Uint8Array>,
  aside?: string,
): Promise<number> {
  const target = await followLinks(file);
  const temporary = temporaryName(target);
  try {
    const mode = existsSync(target) ? (await stat(target)).mode : undefined;
    const stream = createWriteStream(temporary, { flags: 'wx', flush: true, mode });
    await pipeline(content, stream);
    if (aside !== undefined) await rename(target, aside);
    await rename(temporary, target);
    return stream.bytesWritten;
  } catch (error) {
    await rm(temporary, { force: true });
    if (error instanceof PlainError) throw error;
    throw new PlainError(`cannot write ${file}: ${explain(error)}`);
  }
}

export async function saveDownload(file: string, content: AsyncIterable<Uint8Array>, { sumUp }: Call): Promise<void> {
  if (file === STANDARD_OUTPUT) return printExport(content);
  const bytes = await writeAtomically(file, content);
  sumUp({ file, bytes }, [`Wrote ${file} (${size(bytes)}).`]);
}

/** A reader that closes the pipe early has had all that it wants. */
export async function printExport(content: AsyncIterable<Uint8Array>): Promise<void> {
  try {
    for await (const bytes of content) await writeOutput(bytes);
  } catch (error) {
    if (!(error instanceof PipeClosed)) throw error;
  }
}

function followLinks(file: string): Promise<string> {
  return realpath(file).catch(() => file);
}

export const TEMPORARY_NAME = /^\.skein-[0-9a-f]{12}\.part$/;

function temporaryName(target: string): string {
  return join(dirname(target), `.skein-${randomBytes(6).toString('hex')}.part`);
}
