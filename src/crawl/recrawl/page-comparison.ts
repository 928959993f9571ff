// Decides whether a page whose hashes differ has really changed. Those hashes may come from another version of the
// extractor, from other options or from an older member, so both copies are read and extracted here in the same way.

import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { isLongText } from '../../archive/long-text.ts';
import { readStoredText, type StoredText, type TextPorts } from '../../archive/stored-text.ts';
import { isNotice } from '../../content/documents/hollow.ts';
import { contentHashOf, hashOfWords } from '../../content/documents/main-text.ts';
import { textDiff } from '../../content/documents/text-diff.ts';
import { hostKey, urlId } from '../../content/url/url.ts';
import { followsAllLinks } from '../../protocol/options.ts';
import { formatReason, NOINDEX, parseReason, reason } from '../../protocol/reasons.ts';
import { isSameContent, type Outcome, type OutcomeOf } from '../../protocol/report.ts';
import type { RecordLocation, UrlHistories, UrlHistory } from '../../protocol/url-history.ts';
import { Secrets } from '../../runner/download/redact.ts';
import type { Frontier } from '../frontier/frontier.ts';
import { isSeed, type Task } from '../frontier/task.ts';
import { forEachRead } from './reads.ts';
import { lastCopyOf, redirectHistory } from './redirects.ts';
import { doubtOf, noteOfDoubt, type Sample } from './unconfirmed.ts';

interface Changed {
  index: number;
  outcome: OutcomeOf<'page'>;
  task: Task;
  before: Sample;
  after: Sample;
}

/** Several larger pages, compared at once, would not fit an isolate's memory. */
const MAX_SHARED_BYTES = 2_000_000;

/** A copy's text, held while the other copy is extracted. The longest fits beside that work only when compressed. */
type HeldText = Omit<StoredText, 'text'> & { text: string | Uint8Array };

function held(stored: StoredText): HeldText {
  return isLongText(stored.text) ? { ...stored, text: deflateRawSync(stored.text, { level: 1 }) } : stored;
}

function restored({ text, ...rest }: HeldText): StoredText {
  return { ...rest, text: typeof text === 'string' ? text : inflateRawSync(text).toString() };
}

function sampleOf(text: StoredText): Sample {
  const { title, links, hollow, isBrokenOff } = text;
  const hash = contentHashOf(text);
  return {
    hash,
    bodyHash: hash && hashOfWords(text.text),
    title,
    length: text.text === title ? 0 : text.text.length,
    links,
    hollow,
    isBrokenOff,
  };
}

export function lastCopyUnread({ task, startedAt, endedAt }: Outcome): Outcome {
  const why = formatReason(reason('unreadable', 'its last copy could not be read'));
  return { task, startedAt, endedAt, kind: 'failed', mayPass: true, reason: why };
}

/** A page that may only stand in for the real one is not stored before a later run has found it so too. */
function onceConfirmed(outcome: OutcomeOf<'page'>, history: UrlHistory, doubt: string): Outcome {
  const { page, ...answered } = outcome;
  const hollow = page.print?.hollow;
  const note = noteOfDoubt(history, hollow, doubt, outcome.endedAt);
  return note === null ? outcome : { ...answered, kind: 'unchanged', print: { hollow }, note };
}

/** A notice that says `noindex` is waited out like any other, if it stands in for a stored page or a sitemap. */
function ofUnindexedNotice(outcome: OutcomeOf<'skipped'>, known: UrlHistories): Outcome {
  const { reason: why, status = 200, ...answered } = outcome;
  const { code: hollow, detail } = parseReason(why);
  if (!isNotice(hollow)) return outcome;
  const history = known[outcome.task];
  const url = history?.source ? history.url : lastCopyOf(outcome.task, known)?.url;
  const note = history && url && noteOfDoubt(history, hollow, detail, outcome.endedAt);
  if (!url || !note) return { ...outcome, reason: formatReason(NOINDEX) };
  return { ...answered, kind: 'unchanged', url, status, print: { hollow }, note };
}

export class PageComparison {
  readonly #frontier: Frontier;
  readonly #ports: TextPorts;
  /** The hosts that have shown in this run that they still serve their pages. */
  readonly #working = new LRUCache<string, true>({ max: 10_000 });
  /** For each text that pages have changed to in this run: what the first had before, or true once several differed. */
  readonly #replaced = new LRUCache<string, string | true>({ max: 10_000 });

  constructor(frontier: Frontier, ports: TextPorts) {
    this.#frontier = frontier;
    this.#ports = ports;
  }

  /** Corrects `outcomes`, and adds what it has learnt to `known`. `locate` says where the report's pages are stored. */
  async review(
    outcomes: Outcome[],
    known: UrlHistories,
    locate: (outcome: OutcomeOf<'page'>) => RecordLocation,
  ): Promise<void> {
    const changed: Changed[] = [];
    const check = async ([index, outcome]: [number, Outcome]): Promise<void> => {
      if (outcome.kind === 'unchanged' && known[outcome.task]?.copy) this.#working.set(hostKey(outcome.url), true);
      if (outcome.kind === 'skipped') outcomes[index] = ofUnindexedNotice(outcome, known);
      const task = outcome.kind === 'page' && this.#frontier.tasks.get(outcome.task);
      if (!task) return;
      const history = known[task.id];
      if (history?.source) {
        outcomes[index] = onceConfirmed(outcome, history, 'it is no longer a sitemap or feed');
        return;
      }
      try {
        const samples = await this.#compare(outcome, task, known, locate(outcome));
        if (samples) changed.push({ index, outcome, task, ...samples });
      } catch {
        // A copy that stays unreadable is replaced.
        if (task.attempts < this.#frontier.settings.retries) outcomes[index] = lastCopyUnread(outcome);
      }
    };
    const { large = [], small = [] } = Object.groupBy(outcomes.entries(), ([, outcome]) =>
      outcome.kind === 'page' && outcome.page.bytes > MAX_SHARED_BYTES ? 'large' : 'small',
    );
    await forEachRead(small, check);
    for (const entry of large) await check(entry);
    for (const { before, after } of changed) {
      const [was = '', is] = [before.bodyHash, after.bodyHash];
      if (is) this.#replaced.set(is, (this.#replaced.get(is) ?? was) === was ? was : true);
    }
    for (const one of changed) outcomes[one.index] = this.#confirmed(one, known);
  }

  #textOf(location: RecordLocation, task: Task): Promise<StoredText | null> {
    const { settings } = this.#frontier.profiles.get(task.profile);
    const secrets = new Secrets(settings.headers);
    return readStoredText(location, { ...settings, redact: (text) => secrets.redactContent(text) }, this.#ports);
  }

  /** Gives the task's last copy and the page, if they differ. A redirect may have led to another page that is known. */
  async #compare(
    { url, page }: OutcomeOf<'page'>,
    task: Task,
    known: UrlHistories,
    location: RecordLocation,
  ): Promise<Pick<Changed, 'before' | 'after'> | null> {
    const own = known[urlId(url)];
    const copy = own?.copy ?? lastCopyOf(task.id, known);
    const { print } = page;
    if (!copy || !print || isSameContent(own, print)) return null;
    const last = await this.#textOf(copy, task).then((text) => text && { before: sampleOf(text), old: held(text) });
    if (!last) return null;
    const { before, old } = last;
    const isMatched = before.hash !== undefined && before.hash === print.contentHash;
    const current = isMatched ? restored(old) : await this.#textOf(location, task);
    if (!current) return null;
    const after = isMatched ? before : sampleOf(current);
    print.contentHash ??= after.hash;
    print.hollow ??= after.hollow;
    const [was, is] = [before.hash ?? old.textHash, after.hash ?? current.textHash];
    if (was === undefined || was !== is) {
      const diff = own?.copy && textDiff(restored(old), current);
      page.diff = diff?.text ? diff : undefined;
      return { before, after };
    }
    if (own?.copy) own.contentHash = print.contentHash;
    if (own?.copy && print.contentHash === undefined) own.textHash = print.textHash;
    this.#working.set(hostKey(url), true);
    return null;
  }

  #confirmed({ outcome, task, before, after }: Changed, known: UrlHistories): Outcome {
    const { url, endedAt } = outcome;
    const followsLinks = followsAllLinks(this.#frontier.settings);
    // An address such as `/latest` leads to another page each time, which may well be shorter.
    const isOtherPage = !known[urlId(url)]?.copy && url !== task.url && known[task.id]?.kind === 'redirect';
    const mayBeWholeSite = isOtherPage
      ? isSeed(task) && followsLinks
      : isSeed(task) || !this.#working.has(hostKey(task.url));
    const doubt = doubtOf(before, after, {
      isShared: this.#replaced.get(after.bodyHash ?? '') === true,
      mayBeWholeSite,
      followsLinks,
    });
    if (!doubt) return outcome;
    const history = known[task.id] ?? redirectHistory(url, endedAt);
    known[task.id] = history;
    return onceConfirmed(outcome, history, doubt);
  }
}
