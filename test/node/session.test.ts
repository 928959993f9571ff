// Cookie files, login forms, logout links, and what a crawl keeps of its session.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSetCookies } from '../../src/content/session/cookies.ts';
import { asksFor, filledIn, formsOf } from '../../src/content/session/login-form.ts';
import { isLogoutUrl, logoutLinks } from '../../src/content/session/logout.ts';
import { CookieStore } from '../../src/crawl/session/cookie-store.ts';
import { afterLogin, afterSignOut, MAX_LOGINS, SIGNED_OUT } from '../../src/crawl/session/login-state.ts';
import { parseCookies } from '../../src/node/cli/shared/cookie-file.ts';
import { CRAWL_FLAGS, readCrawlRequest } from '../../src/node/cli/shared/crawl-flags.ts';
import { parseFlags } from '../../src/node/cli/shared/flags.ts';
import { JsonTable } from '../../src/platform/json-table.ts';

const home = 'https://www.example.com/';
const FILE = `# Netscape HTTP Cookie File
#HttpOnly_.example.com\tTRUE\t/\tTRUE\t4102444800\tsid\ta b=c
www.example.com:8080\tFALSE\t/x\tFALSE\t0\tempty\t
.example.com\tTRUE\t/\tFALSE\t1\texpired\t1
.bank.example\tTRUE\t/\tTRUE\t0\t\tnameless
`;
const read = (text) => parseCookies(text, 'cookies.txt', [home]);

test.each([FILE, FILE.replaceAll('\n', '\r\n'), FILE.replace(/(?<!bank.*)\t/g, '    ')])('cookies.txt %#', (text) => {
  expect(read(text)).toEqual([
    {
      name: 'sid',
      value: 'a b=c',
      domain: '.example.com',
      path: '/',
      secure: true,
      httpOnly: true,
      expires: 4102444800,
    },
    { name: 'empty', value: '', domain: 'www.example.com', path: '/x', secure: false, httpOnly: false, expires: 0 },
  ]);
});

test.each([
  ['sid=hush', 'line 1: expected domain'],
  ['[{"value": "hush"}]', 'is JSON'],
  ['example.com\tTRUE\t/\tFALSE\t0\tsid\thush\thush', 'line 1: value must be'],
  ['example.com\tTRUE\t/\tFALSE\t0\t\thush', 'line 1: expected domain'],
  ['example.com\tTRUE\t/\tFALSE\t1\tsid\thush', 'have expired'],
  ['example.org\tTRUE\t/\tFALSE\t0\tsid\thush', 'no cookie for example.com'],
])('%j is refused, and not repeated', (text, why) => {
  expect(() => read(text)).toThrow(why);
  expect(() => read(text)).not.toThrow('hush');
});

test('the flags take secrets from the environment', () => {
  Object.assign(process.env, { SKEIN_PASSWORD: 'pä:ss', WIKI: 'a=b', JAR: FILE });
  const bodyOf = (line) => readCrawlRequest(parseFlags([home, ...line.split(' ')], CRAWL_FLAGS)).body;
  expect(
    bodyOf('--user ann --login example.com/in --login-field u=ann --login-env p=WIKI --cookies-env JAR'),
  ).toMatchObject({
    headers: { Authorization: 'Basic YW5uOnDDpDpzcw==' },
    login: { url: 'https://example.com/in', fields: { u: 'ann', p: 'a=b' } },
    cookies: read(FILE),
  });
  expect(bodyOf('--no-cookies').cookies).toBe(false);
  expect(() => bodyOf('--login example.com --login-env p=UNSET')).toThrow('UNSET is not set');
});

test.each([
  ...[
    'logout',
    'users/sign_out',
    'doku.php?id=a&do=logout&sectok=1',
    'wp-login.php?action=logout',
    'Account/LogOff',
  ].map((path) => [path, true]),
  ...[
    'index.php?title=Special:UserLogout',
    'logout.php',
    '?logout=1',
    'd%C3%A9connexion',
    'session/destroy',
    '?task=user.logout',
  ].map((path) => [path, true]),
  ...['blog/how-to-log-out-safely', 'catalog-outlet', 'blog/outside', 'design-office', 'login', 'blog-out'].map(
    (path) => [path, false],
  ),
])('/%s signs out: %s', (path, isLogout) => expect(isLogoutUrl(home + path)).toBe(isLogout));

test('a link may sign out by its text', () => {
  const html =
    '<a href="/a"><i></i> Log Out (ann)</a><a href="/b" title="Abmelden"></a><a href="/c">Why we log out</a><a href="#">Logout</a>';
  expect(logoutLinks(html, home)).toEqual([`${home}a`, `${home}b`]);
});

test('a form is sent as a browser sends it', () => {
  const html = `<base href="/app/"><form method=post><input name=u><input type=password name=p><input type=password name=p2></form>
    <form id=f method=POST action="in?x=1"><input type=hidden name=t value="&lt;"><input name=off disabled>
    <input type=checkbox name=no><input type=checkbox name=yes checked><select name=s><option>a<option selected value=b>B</select>
    <input name=u value=old><button name=go value=1></button><button name=cancel></button></form><input form=f type=password name=p>`;
  const [form] = formsOf(html, home);
  expect(form).toMatchObject({ action: `${home}app/in?x=1`, isPost: true, passwords: ['p'] });
  expect(filledIn(form, { u: 'ä', p: '&' })).toBe('t=%3C&yes=on&s=b&u=%C3%A4&go=1&p=%26');
  expect(formsOf('<table><form><tr><td><input name=u></table>', home)[0].names).toEqual(['u']);
  expect(asksFor(html.slice(0, html.indexOf('</form>')), ['u', 'p'])).toBe(false);
});

test('whatever is typed arrives unchanged', async () => {
  const [form] = formsOf('<form><input name=p></form>', home);
  const arrives = (p) => new URLSearchParams(filledIn(form, { p })).get('p') === p;
  await fc.assert(fc.property(fc.string({ unit: 'grapheme' }), arrives), { seed: 1 });
});

test('logins are bounded, whether or not pages come between them', async () => {
  const isBounded = (pages) => {
    let state = SIGNED_OUT;
    for (let turn = 0; !state.failure && turn <= MAX_LOGINS; turn++) {
      state = afterLogin(
        state,
        { kind: 'signed-in', loginPages: [], passwords: [] },
        { retries: 3, maxOutageMs: 0 },
        0,
      );
      state = afterSignOut(pages[turn % pages.length] ? { ...state, fruitless: 0 } : state);
    }
    return state.failure !== undefined && state.count <= (pages.includes(true) ? MAX_LOGINS : 2);
  };
  await fc.assert(fc.property(fc.array(fc.boolean(), { minLength: 1 }), isBounded), { seed: 1 });
});

test.each([
  [1, 0],
  [500, 500],
])('%i sites that set a cookie in each answer cost at most %i rows, and outlast a restart', (sites, rows) => {
  const [status, stored] = [{}, new Map()];
  let writes = 0;
  const kv = { get: (key) => stored.get(key), set: (key, value) => stored.set(key, value) && writes++ };
  const store = new CookieStore(status, new JsonTable(kv, 'cookies'), []);
  for (let turn = 0; turn < 1500; turn++)
    store.set(parseSetCookies(`https://s${turn % sites}.com/`, [`turn=${turn}`], 0), '', 0);
  expect(writes).toBeLessThanOrEqual(rows);
  expect(store.get('www.s0.com', '')[0].value).toBe(`${1500 - sites}`);
  const restarted = new CookieStore(JSON.parse(JSON.stringify(status)), new JsonTable(kv, 'cookies'), []);
  expect(restarted.get(`s${sites - 1}.com`, '')[0].value).toBe('1499');
  expect(restarted.get('s0.com', '')).toHaveLength(1);
});
