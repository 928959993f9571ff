// Scores the Markdown of manuals from Debian's packages against the element that holds each page's content.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseHTML } from 'linkedom';
import { marked } from 'marked';
import { parse, serialize } from 'parse5';
import { sharedCount } from '../labelled.ts';
import { table } from '../report.ts';
import type { Benchmark } from '../types.ts';
import { cpuPerPage, extract } from './articles.ts';

/** The generator, the package, its folder in /usr/share, the content, and what does not count within that. */
const MANUALS: [name: string, deb: string, folder: string, content: string, ignored?: string][] = [
  ['Sphinx', 'python3.11-doc', 'doc/python3.11/html/library', 'div.body', 'a.headerlink'],
  ['AsciiDoc', 'git-doc', 'doc/git-doc', 'body', '#footer'],
  ['rustdoc', 'cargo-doc', 'doc/cargo/doc/syn', '#main-content', '.out-of-band, .srclink, .anchor, summary.hideme'],
  ['Javadoc', 'libcommons-lang3-java-doc', 'doc/libcommons-lang3-java/api/org/apache/commons/lang3', 'main'],
  ['DocBook', 'postgresql-doc-15', 'doc/postgresql-doc-15/html', 'body', '.navheader, .navfooter'],
  ['Doxygen', 'libeigen3-doc', 'doc/libeigen3-dev/html', 'div.contents', '.permalink, .lineno, .ttc'],
  ['Texinfo', 'libfftw3-doc', 'doc/libfftw3-dev/html', 'body', 'div.header, .copiable-anchor'],
  ['Haddock', 'libghc-aeson-doc', 'doc/libghc-aeson-doc/html', '#content', 'a.link, a.selflink'],
  ['MkDocs', 'mkdocs-doc', 'doc/mkdocs/html/user-guide', '[role=main]', 'a.headerlink'],
  ['GTK-Doc', 'libglib2.0-doc', 'gtk-doc/html/glib', 'body', 'table.navigation, .footer, .listing_lines'],
  ['Publican', 'debian-handbook', 'doc/debian-handbook/html/en-US', 'body', '.docnav, #title, #banner'],
  ['LaTeX2HTML', 'latex2html', 'doc/latex2html/html', 'body', '.navigation, address'],
  ["Node's doctool", 'nodejs-doc', 'doc/nodejs/api', '#apicontent', 'a.mark'],
  ['Scribble', 'racket-doc', 'doc/racket/reference', 'div.main', '.navsettop, .navsetbottom, .versionbox'],
  ['Scaladoc', 'scala-doc', 'doc/scala-2.11/api/library/scala', 'body', '#mbrsel, #footer, .permalink'],
  ['QDoc', 'qtbase5-doc-html', 'qt5/doc/qtcore', 'div.mainContent', '.sidebar, .toc'],
  ['YARD', 'yard-doc', 'doc/yard/doc/YARD', '#content', '.lines, .summary_toggle'],
];
const MAX_PAGES = 50;
const TARGETS = { words: 0.99, code: 0.98, extra: 0.03 };
/** What a browser shows apart from its neighbours. The last is each of Doxygen's badges, such as "inline" and "static". */
const BREAKS =
  'p, div, li, dt, dd, td, th, tr, h1, h2, h3, h4, h5, h6, pre, br, section, summary, caption, sup, sub, .mlabel';

function unpacked(deb: string): string {
  const folder = join(tmpdir(), 'skein-debs', deb);
  if (!existsSync(join(folder, 'usr'))) {
    mkdirSync(folder, { recursive: true });
    execFileSync('sh', ['-c', 'apt-get download "$1" && dpkg -x ./*.deb .', 'sh', deb], { cwd: folder, stdio: 'pipe' });
  }
  return join(folder, 'usr/share');
}

function pagesIn(folder: string): { url: string; html: string }[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.html') && existsSync(join(folder, file)));
  const step = Math.ceil(files.length / MAX_PAGES);
  return files
    .sort()
    .filter((_, index) => index % step === 0)
    .map((file) => ({ url: `https://manual.example/${file}`, html: readFileSync(join(folder, file), 'utf8') }));
}

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The words of an element, and the text of its matches for `code` without white space. */
function contentOf(html: string, content: string, ignored: string, code: string): { words: string[]; code: string[] } {
  // linkedom does not close and open elements as a browser does, so parse5 does that first.
  const root = parseHTML(serialize(parse(html))).document.querySelector(content);
  for (const element of root?.querySelectorAll(ignored) ?? []) element.remove();
  const blocks = [...(root?.querySelectorAll(code) ?? [])].map(({ textContent }) => textContent.replace(/\s+/g, ''));
  for (const element of root?.querySelectorAll(BREAKS) ?? []) {
    element.before(' ');
    element.after(' ');
  }
  return { words: wordsIn(root?.textContent ?? ''), code: blocks.filter(Boolean) };
}

function score(pages: ReturnType<typeof pagesIn>, content: string, ignored?: string): typeof TARGETS {
  const sums = { wanted: 0, kept: 0, extra: 0, blocks: 0, blocksKept: 0 };
  const unread = ['script, style, noscript, nav, button', ignored].filter(Boolean).join(', ');
  for (const page of pages) {
    const wanted = contentOf(page.html, content, unread, 'pre, div.fragment');
    if (wanted.words.length < 20) continue;
    const { markdown, title } = extract(page).article ?? {};
    const found = contentOf(marked.parse(markdown ?? '', { async: false }), 'body', 'script', 'code');
    const kept = sharedCount([...found.words, ...wordsIn(title ?? '')], wanted.words);
    const code = found.code.join('');
    sums.wanted += wanted.words.length;
    sums.kept += kept;
    sums.extra += Math.max(0, found.words.length - kept);
    sums.blocks += wanted.code.length;
    sums.blocksKept += wanted.code.filter((block) => code.includes(block)).length;
  }
  return {
    words: sums.kept / sums.wanted,
    code: sums.blocks ? sums.blocksKept / sums.blocks : 1,
    extra: sums.extra / sums.wanted,
  };
}

export const manuals: Benchmark = {
  name: 'manuals',
  method: `Manuals: up to ${MAX_PAGES} pages of each. The Markdown is rendered, and its words and code are compared with those of the
page's content element. The targets are 99% of the words, 98% of the code blocks, and at most 3% extra words.`,
  async run(runs) {
    const rows = MANUALS.map(([name, deb, folder, content, ignored]) => {
      const pages = pagesIn(join(unpacked(deb), folder));
      const { words, code, extra } = score(pages, content, ignored);
      const [ms = 0] = cpuPerPage(pages, [extract], runs);
      const kilobytes = pages.reduce((sum, { html }) => sum + html.length, 0) / pages.length / 1000;
      const isMet = words >= TARGETS.words && code >= TARGETS.code && extra <= TARGETS.extra;
      const shares = [words, code, extra].map((share) => `${(100 * share).toFixed(1)}%`);
      return [`${name} (${deb})`, ...shares, kilobytes.toFixed(0), ms.toFixed(1), isMet ? 'met' : 'MISSED'];
    });
    const lines = table([['', 'Words', 'Code', 'Extra', 'kB a page', 'CPU ms'], ...rows]);
    return { text: ['Manuals as Markdown', '', ...lines].join('\n'), isOnTarget: !rows.flat().includes('MISSED') };
  },
};
