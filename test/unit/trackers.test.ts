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
