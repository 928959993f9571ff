import { type Document, isWhole } from '../../content/documents/document.ts';
import { extractorFor, type Pacing } from '../../content/documents/extractor.ts';
import { FileDocument } from '../../content/documents/file-document.ts';
import { isNotice } from '../../content/documents/hollow.ts';
import { HtmlDocument } from '../../content/documents/html.ts';
import { extractWithShortfalls } from '../../content/documents/shortfalls.ts';
import { extractsAny } from '../../content/extract/extract.ts';
import { isBrokenOff } from '../../content/html/broken-off.ts';
import { isChallenge } from '../../content/html/challenge.ts';
import { directivesOf, NO_DIRECTIVES } from '../../content/html/directives.ts';
import { LIMITS } from '../../platform/limits.ts';
import { BROKEN_OFF, formatReason, NOINDEX, type Reason, reason, withShortfalls } from '../../protocol/reasons.ts';
import type { FetchedPage } from '../../protocol/report.ts';
import { isBefore, sinceFor } from '../../protocol/since.ts';
import { isoTime } from '../../protocol/views.ts';
import type { FetchedResponse } from '../download/downloader.ts';
import { CHALLENGE, type Missed } from '../download/http-errors.ts';
import type { ParseContext } from './parse-context.ts';
import type { PageToStore } from './parser.ts';

function noteOn({ scan, body, note }: FetchedResponse): Reason | undefined {
  if (!scan || note) return note;
  if (scan.links.length > LIMITS.linksPerPage) {
    return reason('cut-short', `only the first ${LIMITS.linksPerPage} links of a page are followed`);
  }
  if (isBrokenOff(body)) return BROKEN_OFF;
  return isChallenge(body, scan.links.length) ? CHALLENGE : undefined;
}

/** A page with no text at all gets its note from the extraction. */
function noteOnNotice(document: Document | undefined): Reason | undefined {
  const placeholder = document instanceof HtmlDocument ? document.placeholder : null;
  if (!placeholder || placeholder.kind === 'empty') return undefined;
  return reason(isNotice(placeholder.kind) ? placeholder.kind : 'empty', placeholder.why);
}

/** A response, with what every mode needs to know of it. */
export class ParsedPage {
  readonly fetched: FetchedResponse;
  readonly context: ParseContext;
  readonly noindex: boolean;
  readonly nofollow: boolean;
  readonly note: Reason | undefined;
  /** Undefined for a media type that has no extractor. */
  readonly document: Document | undefined;

  /** A file that is no web page is read here, in steps. */
  static async open(fetched: FetchedResponse, context: ParseContext, pacing: Pacing): Promise<ParsedPage> {
    const { url, body, encoding, contentType } = fetched;
    const { secrets, task, settings, wantsHtml } = context;
    const later = fetched.story?.pages;
    for (const page of [fetched, ...(later ?? [])]) secrets.redactBody(page.body);
    const redact = (text: string): string => secrets.redactContent(text);
    const source = {
      url,
      body,
      encoding,
      later,
      entry: task.hint?.entry,
      isWhole: isWhole(settings),
      wantsHtml,
      redact,
    };
    return new ParsedPage(fetched, context, await extractorFor(contentType)?.open(source, contentType, pacing));
  }

  constructor(fetched: FetchedResponse, context: ParseContext, document: Document | undefined) {
    const { scan, response } = fetched;
    const directives = context.settings.robots.meta
      ? directivesOf(scan?.robots ?? [], response.headers.get('x-robots-tag'), context.agent)
      : NO_DIRECTIVES;
    this.fetched = fetched;
    this.context = context;
    this.noindex = directives.noindex;
    this.nofollow = directives.nofollow;
    this.note = noteOn(fetched);
    this.document = document;
  }

  missed(kind: Missed['kind'], why: Reason): Missed {
    return { kind, status: this.fetched.response.status, reason: why };
  }

  /** The document, if it is no web page. */
  get file(): FileDocument | undefined {
    return this.document instanceof FileDocument ? this.document : undefined;
  }

  get title(): string | null {
    const title = this.fetched.scan?.title ?? this.file?.metadata.title ?? null;
    return title && this.context.secrets.redactContent(title);
  }

  /** Why `since` rules it out, or null. */
  get tooOld(): Reason | null {
    const { settings, task, now } = this.context;
    // A file's own date is when it was made, which may be long before it was published.
    const at = settings.sinceAt === undefined || this.file ? null : (this.document?.metadata.publishedAt ?? null);
    const isOld = at !== null && isBefore(at, sinceFor(task.hint, settings.sinceAt), now);
    return isOld ? reason('since', `it was published at ${isoTime(at)}`) : null;
  }

  /** Why `store` rules it out, or null. */
  get unwanted(): Reason | null {
    const why = this.context.checkStore(this.fetched.url);
    return why === null ? null : reason('store', `it ${why} of store, so it is not stored`);
  }

  /** The page as it is stored, with what the crawl wants extracted from it. `lacking` says what its story lacks. */
  extract(more: Partial<FetchedPage> = {}, lacking?: Reason): PageToStore {
    const { settings } = this.context;
    const isWanted = extractsAny(settings);
    const own = this.note ?? (settings.extract ? noteOnNotice(this.document) : undefined);
    const found = this.document && (isWanted || this.file) ? extractWithShortfalls(this.document, settings) : undefined;
    const note = withShortfalls([own, lacking], found ?? { paywall: null, problem: null });
    const page = { ...more, title: this.title, note: note && formatReason(note), nofollow: this.nofollow || undefined };
    const links = this.file?.links.length && !this.nofollow ? this.file.links : undefined;
    return { kind: 'store', page, extracted: isWanted ? found?.extracted : undefined, links };
  }

  /** Like `extract`, unless the page may not be stored. */
  store(more?: Partial<FetchedPage>, lacking?: Reason): PageToStore | Missed {
    const refusal = this.noindex ? NOINDEX : (this.unwanted ?? this.tooOld);
    return refusal ? this.missed('skipped', refusal) : this.extract(more, lacking);
  }
}
