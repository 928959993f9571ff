// Brings a folder of Markdown files in step with the pages of a crawl or a schedule.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { hasCode, parseReason } from '../../../protocol/reasons.ts';
import type { PageRecord } from '../../../protocol/views.ts';
import { isSuddenLoss } from '../../../schedules/history/history-rules.ts';
import { writeAtomically } from '../shared/output-file.ts';
import { pageFileAt, removeTemporaries } from './files.ts';
import { readNotes, saveNotes } from './folder-notes.ts';
import { markdownFile, markdownName } from './markdown-file.ts';
import { LinkTargets } from './relative-links.ts';
import { type FolderReport, newReport, REPLACED_FOLDER } from './report.ts';
import { contentHashOf, type PageFile, stamped } from './stamp.ts';

/** What a source can say of the files that it has no page for. */
export type Verdicts =
  | { whyPartial: string }
  | {
      isGone(file: PageFile, absent: ReadonlyMap<string, PageFile>): Promise<boolean>;
      /** Whether the source has already made sure that the site is not merely out of order. */
      isConfirmed?: boolean;
    };

/** A page that only reads like a notice, as one about an error may, keeps its title and about its length. */
function standsIn({ note, title, article }: PageRecord, old: PageFile): boolean {
  const why = parseReason(note ?? '');
  if (old.textLength === 0) return false;
  if (!hasCode(why, 'maintenance', 'consent')) return hasCode(why, 'challenge', 'shell');
  return JSON.stringify(article?.title ?? title) !== old.title || 2 * (article?.markdown?.length ?? 0) < old.textLength;
}

export class FolderSync {
  readonly report: FolderReport = newReport();
  readonly #folder: string;
  readonly #source: string;
  readonly #startedAt = Date.now();
  /** The file's name for each page of the source, by its id. */
  readonly #names = new Map<string, string>();
  readonly #shared = new Set<string>();
  readonly #targets: LinkTargets | undefined;
  #gone = new Map<string, PageFile>();
  #hadSuddenLoss = false;

  constructor(folder: string, source: string, hasRelativeLinks = false) {
    this.#folder = folder;
    this.#source = source;
    this.#targets = hasRelativeLinks ? new LinkTargets() : undefined;
  }

  get pages(): number {
    return this.#names.size;
  }

  /** For relative links, every page is announced and `judge` is called before the first is written. */
  announce(page: PageRecord): void {
    const name = markdownName(page);
    this.#names.set(page.id, name);
    if (page.article?.markdown) for (const url of [page.requestedUrl, page.url]) this.#targets?.add(url, name);
  }

  async write(page: PageRecord): Promise<void> {
    const { report } = this;
    const name = markdownName(page);
    this.#names.set(page.id, name);
    const { article } = page;
    const markdown = article?.markdown && this.#targets?.rewrite(article.markdown, name);
    const text = markdownFile(article && markdown ? { ...page, article: { ...article, markdown } } : page);
    const old = await pageFileAt(this.#folder, name);
    const isSame = old?.contentHash === contentHashOf(text);
    if (old === null || old?.state === 'edited') return void report.edited.push(name);
    if (old?.state === 'intact' && (isSame || standsIn(page, old))) {
      if (!old.sources.includes(this.#source)) this.#shared.add(page.id);
      if (isSame) report.unchanged++;
      else report.notShown.push(name);
      return;
    }
    const isKeptAside = old?.state === 'unstamped' && !isSame;
    const aside = isKeptAside ? join(this.#folder, REPLACED_FOLDER, `${name}.${old.contentHash}.bak`) : undefined;
    await mkdir(isKeptAside ? join(this.#folder, REPLACED_FOLDER) : this.#folder, { recursive: true });
    const stamp = { sources: [...new Set([...(old?.sources ?? []), this.#source])], parent: page.parent };
    await writeAtomically(join(this.#folder, name), Readable.from([stamped(text, stamp)]), aside);
    report[old ? 'changed' : 'added']++;
    if (isKeptAside) report.keptAside++;
  }

  /** Decides on the files that the source has no page for. It changes nothing. */
  async judge(verdicts: Verdicts): Promise<void> {
    const { report } = this;
    const notes = await readNotes(this.#folder, this.#source);
    const shared = new Set(notes.shared);
    const present = new Set(this.#names.values());
    const absent = new Map<string, PageFile>();
    for (const name of await this.#list()) {
      if (present.has(name.normalize('NFC')) || !/-\w+\.md$/.test(name)) continue;
      const file = await pageFileAt(this.#folder, name);
      if (file) absent.set(name, file);
    }
    const byUrl = new Map([...absent.values()].map((file) => [file.url, file]));
    let own = 0;
    for (const [name, file] of absent) {
      if (file.state === 'unstamped') report.unstamped.push(name);
      else if (!file.sources.includes(this.#source) && !shared.has(file.id)) report.ofOthers.push(name);
      else {
        own++;
        if (shared.has(file.id)) this.#shared.add(file.id);
        // A page whose URL is now spelled differently has a new name.
        const isGone = 'isGone' in verdicts && (this.#names.has(file.id) || (await verdicts.isGone(file, byUrl)));
        if (!isGone) report.unreached.push(name);
        else if (file.state === 'edited') report.edited.push(name);
        else this.#gone.set(name, file);
      }
    }
    if ('whyPartial' in verdicts) {
      report.whyPartial = verdicts.whyPartial;
      this.#hadSuddenLoss = notes.hadSuddenLoss;
    } else if (!verdicts.isConfirmed && !notes.hadSuddenLoss && isSuddenLoss(this.pages + own, this.#gone.size)) {
      report.unconfirmed = [...this.#gone.keys()];
      this.#hadSuddenLoss = true;
      this.#gone = new Map();
    }
    for (const [name, { id, url, textLength }] of absent)
      if (textLength > 0 && !this.#gone.has(name) && !this.#names.has(id)) this.#targets?.add(url, name);
  }

  /** Removes what is gone. It comes last, so that a command which is killed has removed nothing too early. */
  async finish(): Promise<void> {
    for (const [name, { id }] of this.#gone) {
      if (this.#names.get(id) === name || (await pageFileAt(this.#folder, name))?.state !== 'intact') continue;
      await rm(join(this.#folder, name), { force: true });
      if (!this.#names.has(id)) this.#shared.delete(id);
      this.report.removed.push(name);
    }
    await removeTemporaries(this.#folder, await this.#list(), this.#startedAt);
    const notes = { shared: [...this.#shared].sort(), hadSuddenLoss: this.#hadSuddenLoss };
    this.report.problem = await saveNotes(this.#folder, this.#source, notes);
  }

  async #list(): Promise<string[]> {
    return existsSync(this.#folder) ? (await readdir(this.#folder)).sort() : [];
  }
}
