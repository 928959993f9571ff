// The blocks that a writer can put in a story with WordPress, Ghost, Notion, Hugo or an e-mail's layout.
import { describe, expect, test } from 'vitest';
import { DECLARED, prose, read, SENTENCE, times } from '../support/extraction.ts';

const story = (body) => read(`${DECLARED}<article><h1>Pier shut</h1><div>${body}</div></article>`).markdown;
const PICTURE = '<figure><img src="/wall.jpg"></figure>';
const BOOK = '<a href="https://books.example/wall"><em>The Sea Wall</em></a>';

test.for([
  ['a footnote that is a title in italics', `<ol><li><p>${BOOK}</p></ol>`, 'The Sea Wall'],
  ['a list of books', `<h2>Further reading</h2><ul><li>${BOOK} by Tom Reed</ul>`, 'Further reading'],
  ['a file', '<h2>Documents</h2><div class="wp-block-file"><a href="/m.pdf">Minutes for March</a></div>', 'Minutes'],
  ['a file as a card', '<div><a href="/t.pdf"><div class="title">Tide tables</div></a></div>', 'Tide tables'],
  [
    'a preview of a source',
    '<figure><a href="https://coast.example/r"><div class="title">Wall report</div><img src="/t.jpg"></a></figure>',
    'Wall report',
  ],
  [
    "a table's caption",
    '<figure><table><tr><th>Boat<th>Fee<tr><td>Yawl<td>9</table><figcaption>In pounds</figcaption></figure>',
    'In pounds',
  ],
  ['a heading above a picture', `<h2>The old wall</h2>${PICTURE}`, '## The old wall'],
  ['a callout', '<div class="notion-callout"><div class="notion-callout-text">Book ahead</div></div>', 'Book ahead'],
  [
    'a sentence about donations',
    '<p>We raised £4,200 in donations, says <a href="https://trust.example/">the trust</a>.</p>',
    '£4,200',
  ],
])('a story may end with %s', ([, block, expected]) => {
  expect(story(prose('Story', 8) + block)).toContain(expected);
});

test.for([
  ['an appeal', '<p>We need donations, through <a href="https://trust.example/">the trust</a>.</p>'],
  [
    'an appeal in the past tense',
    '<p>We started a trust. <a href="https://trust.example/">Donations</a> keep it going.</p>',
  ],
  [
    'a note above a file',
    '<p><em>Follow <a href="/f">the trust</a> online</em></p><div><a href="/m.pdf">Minutes</a></div>',
  ],
  ['a note in italics', '<ul><li><em>Follow us on <a href="https://social.example/">the trust</a></em></ul>'],
])('a story still loses %s at its end', ([, block]) => {
  expect(story(prose('Story', 8) + block)).not.toContain('trust');
});

test.for([
  [
    'a picture in an inner box',
    `<div class="group__inner-container">${PICTURE}<p>Berth 1 takes small boats.</p></div>`,
  ],
  ['a picture, in small type', `${PICTURE}<p class="has-small-font-size">Berth 1 takes small boats.</p>`],
  [
    'a video',
    '<figure><video src="/v.mp4"></video></figure><p class="wp-block-paragraph">Berth 1 takes small boats.</p>',
  ],
  ['a backdrop', '<video autoplay src="/v.mp4"></video><p>Berth 1 takes small boats.</p>', 'wp-block-cover'],
])('a sentence stays beside %s', ([, inner, name = 'wp-block-group']) => {
  expect(story(`${prose('Story')}<div class="${name}">${inner}</div>${prose('More')}`)).toContain('Berth 1');
});

describe('where each paragraph is a `div` with one class,', () => {
  const line = (html, n = 0) => `<div class="notion-text notion-block-${n}">${html}</div>`;
  const lines = times(4, (n) => line(`Story ${n}. ${SENTENCE}`, n));

  test('a short one stays at either end, unlike a line with another class', () => {
    const markdown = story(`${line('It is open.')}${lines}${line('Tickets cost £12.')}<div class="end">Thanks.</div>`);
    expect(markdown).toMatch(/^It is open\..*Tickets cost £12\.$/s);
  });

  test('one that is mostly a link stays if that leads to another site', () => {
    const source = (host) => line(`See <a href="https://${host}/m">the minutes of the third of May, in full</a>`);
    expect(story(lines + source('council.example') + lines)).toContain('the minutes');
    expect(story(lines + source('post.example') + lines)).not.toContain('the minutes');
  });

  test('an appeal still goes', () => {
    const appeal = line('Sign up for our newsletter <a href="https://letters.example/">here</a>.');
    expect(story(lines + appeal + lines + appeal)).not.toContain('newsletter');
  });

  test('one stays in a column beside a picture', () => {
    const row = `<div class="row"><div>${PICTURE}</div><div>${line(`Berth 1. ${SENTENCE}`)}</div></div>`;
    expect(story(lines + row + lines)).toContain('Berth 1');
  });
});

test("an e-mail's last section stays, although it is one short sentence", () => {
  const section = (html) => `<div><table><tr><td><div class="column"><div>${html}</div></div></table></div>`;
  const sections =
    times(6, (n) => section(`Story ${n}. ${SENTENCE}`)) +
    section('Boats run on Sundays too.') +
    section('© Harbour Post. All rights reserved.');
  expect(read(`${DECLARED}<div>${section('<h1>Pier shut</h1>')}${sections}</div>`).text).toMatch(/Sundays too\.$/);
});

test('code from React Email has no numbers and no characters after its spaces', () => {
  const line = (n) =>
    `<span style="width:2em;display:inline-block">${n}</span><span>let\u00a0\u200d\u200ba${n}</span><br>`;
  expect(story(`${prose('Story')}<pre><code>${times(2, line)}</code></pre>`)).toMatch(/```\nlet a1\nlet a2\n```$/);
});

test('a numbered step keeps its sentence, however deep that lies beside its picture', () => {
  const step = (label) =>
    `<div class="step"><div><span>${label}</span><p>Pin the moss to the foam.</p></div>${PICTURE}</div>`;
  expect(story(prose('Story') + step('Step 4') + prose('More'))).toContain('Pin the moss');
  expect(story(prose('Story') + step('Above') + prose('More'))).not.toContain('Pin the moss');
});
