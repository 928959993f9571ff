// Threads whose replies are short, as forums, issue trackers and code reviews write them.
import { describe, expect, test } from 'vitest';
import { DECLARED, prose, read, SENTENCE, times } from '../support/extraction.ts';

const H = '<h1>Export stops</h1>';
const at = (path, html) => read(html, true, `https://code.example${path}`);
const REPLIES = ['+1', 'Fixed in 4.2.1'];

describe('one long post with short replies', () => {
  const note = (reply) => `<div class="note"><h4>By <a href="/users/7">Chen Wei</a></h4><p>${reply}</p></div>`;
  const issue = `${H}<p class="author">By Bob Okafor</p><div>${prose('Report', 20)}</div><div>${REPLIES.map(note).join('')}</div>`;
  const TRACKER = '<div id="footer">Powered by Redmine</div>';

  test.for([
    ['/issues/10', TRACKER],
    ['/ann/export/pulls/10', '<meta name="author" content="Gitea - Git with a cup of tea">'],
    ['/ticket/10', '<div id="footer">Powered by\n   <a href="/about"><strong>Trac 1.6</strong></a></div>'],
    ['/show_bug.cgi?id=10', ''],
    ['/forumpost/0006cec4f5', ''],
  ])('is a thread at %s, whose notes are no admonitions', ([path, footer]) => {
    const { kind, markdown } = at(path, issue + footer);
    expect(kind).toBe('forum');
    expect(markdown).toMatch(/\n#### By \[Chen Wei\]\S+\n\nFixed in 4\.2\.1$/);
  });

  test.for([
    ['only mentions a tracker', '<footer><a href="https://gitlab.example/">GitLab</a></footer>'],
    ['is declared as a story', DECLARED + TRACKER],
  ])('is an article at /issues/10 if the page %s', ([, more]) => {
    expect(at('/issues/10', issue + more).kind).toBe('article');
  });
});

describe('one long post among boxes like its own', () => {
  const box = (text, n) => `<div class="entry n${n}"><span class="user">user${n}</span><div>${text}</div></div>`;
  const page = `${H}<div>${[prose('Report', 20), ...REPLIES].map(box).join('')}</div>`;
  const DATED = '<meta property="article:published_time" content="2026-03-01T08:00:00Z">';

  test.for(['/Ticket/Display.html?id=10', '/topic/10/export-stops'])('is a thread at %s', (path) => {
    expect(at(path, DATED + page)).toMatchObject({ kind: 'forum', text: expect.stringMatching(/user2\s+Fixed in/) });
  });

  test.for([
    ['its address is no forum’s', '/live/export-stops', DATED + page],
    ['it is declared as one', '/topic/10/export-stops', DECLARED + page],
    ['the boxes are rows of the layout', '/topic/10/export-stops', DATED + page.replaceAll('entry', 'row')],
    ['the other boxes name no writer', '/topic/10/export-stops', DATED + page.replace('"user">user1', '"">')],
  ])('is an article if %s', ([, path, html]) => expect(at(path, html).kind).toBe('article'));
});

test('replies beside the `main` element are kept in a forum, and not under a story', () => {
  const reply = '<div class="comment"><div>Try channel 7.</div><span class="author">aiko</span></div>';
  const page = `${H}<main>${prose('Report', 2)}</main><div id="comments" role="complementary">${reply}</div><p>Legal</p>`;
  expect(at('/forum/export', page).text).toMatch(/Try channel 7\.\s+aiko$/);
  expect(at('/forum/export', page.replace('"comments"', '"latest-comments"')).text).not.toContain('channel');
  expect(at('/news/export', DECLARED + page).text).not.toContain('channel');
});

test('a ticket keeps the linked status above its title', () => {
  const status = '<h2><a href="/ticket/5">#5</a> <span class="trac-status"><a href="/query?new">new</a></span></h2>';
  expect(at('/show_bug.cgi?id=5', status + H + prose('Report')).text).toMatch(/^#5 new/);
});

test('the icons of a form in a cell are no tick and no cross', () => {
  const form = '<form><span class="far fa-times-circle"></span><span class="far fa-check-circle"></span></form>';
  const table = `<table><tr><th>Id<th>Status<tr><td>5<td>${form}<div>new</div></table>`;
  expect(at('/list', H + table).markdown).toContain('| 5 | new |');
  expect(at('/list', H + table.replace(/<span.*?span>/, '')).markdown).toContain('✓');
});

test('the first of the many who hold the copyright of a tracker is not a report’s author', () => {
  const notice = (holders) => at('/bug', `${H}${prose('Report')}<address>Copyright © 1999 ${holders}</address>`).author;
  expect(notice('Martin Keller')).toBe('Martin Keller');
  expect(notice('Martin Keller, 2005 Ann Berg, and many other contributors.')).toBeNull();
});

describe('a thread keeps', () => {
  const byline = (name, words) => `<span><a class="author">${name}</a> ${words} <time>3 May</time></span>`;
  const post = (name, body) =>
    `<div class="timeline-item comment"><div><a class="author">${name}</a></div><div class="comment-body">${body}</div></div>`;
  const markdownOf = (...items) =>
    at('/threads/1', `${H}<div>${post('ann', prose('Report'))}${post('bob', prose('Reply'))}${items.join('')}</div>`)
      .markdown;

  test('what somebody did between its posts', () => {
    expect(markdownOf(`<div>${byline('dora', 'closed this issue')}</div>`)).toMatch(/dora closed this issue 3 May$/);
  });

  test('the verdict above a review', () => {
    const review = `<div><div>${byline('dora', 'requested changes')}</div>${post('dora', 'Needs a loop')}</div>`;
    expect(markdownOf(review)).toMatch(/dora requested changes 3 May\n\nNeeds a loop$/);
  });

  test("no line of the software's that only names a member", () => {
    const newest = '<div>Our newest member is <a class="username">zed</a>, joined <time>today</time></div>';
    expect(markdownOf(newest)).not.toContain('zed');
  });

  test('a warning that mentions a member as a warning', () => {
    const warning = '<div class="warning"><p>Ask <a href="/users/bob">bob</a> first.</p></div>';
    expect(markdownOf(post('chen', warning))).toContain('> [!WARNING]');
  });

  test('a reply that is only a picture', () => {
    expect(markdownOf(post('chen', '<img src="/shot.png" alt="shot">'))).toMatch(/chen\n\n!\[shot\]\S+$/);
  });

  test('a heading about signatures', () => {
    expect(markdownOf(post('chen', '<h2 id="signature">Signature</h2><p>It changed.</p>'))).toContain('## Signature');
  });

  test('the unmarked name above its only post', () => {
    const only = `${H}<div><h3>By bob</h3><div class="post-body">${prose('Report', 1)}</div><p>Posts: 12</p></div>`;
    expect(at('/threads/1', only).text).toBe(`By bob\n\nReport 1. ${SENTENCE}`);
  });
});

describe('a diff in a table', () => {
  const row = (sign, code) =>
    `<tr><td class="lines-num"></td><td class="lines-num"></td><td><span data-type-marker="${sign}"></span></td>
    <td class="lines-code"><code>${code}</code></td></tr>`;
  const rows = row(' ', 'def run():') + row('-', '    fetchall()') + row('+', '    fetchmany(5)');

  test('is code with its signs and its indentation', () => {
    expect(at('/commit/1', `${H}<table>${rows}</table>`).markdown).toBe(
      '```\n def run():\n-    fetchall()\n+    fetchmany(5)\n```',
    );
  });

  test('stays a table with its signs where a comment lies within it', () => {
    const { markdown } = at('/commit/1', `${H}<table>${rows}<tr><td colspan="4">Why five?</table>`);
    expect(markdown).toMatch(/- \| `fetchall\(\)`.*\+ \| `fetchmany\(5\)`.*Why five\?/s);
  });
});

test("a product's colours are kept where they are a list of buttons", () => {
  const colours = `<ul class="variant-option-list">${times(2, (n) => `<li><button>Shade ${n}</button>`)}</ul>`;
  const page = `<meta property="og:type" content="product"><h1>Cup</h1><p>$9</p><div class="has-variants">${colours}<ul><li><button>Zoom</button></ul></div>`;
  expect(at('/products/cup', page).markdown).toBe('$9\n\n- Shade 1\n- Shade 2');
});
