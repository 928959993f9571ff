// A site is edited and breaks down at random. Its schedule must report each real change, and nothing else.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { moved, SITE } from '../../../support/fake-crawl.ts';
import { FakeSchedule } from '../../../support/fake-schedule.ts';
import { prose, sitemap } from '../../../support/fake-sites.ts';
import { CASES, calmRuns, FAULTS, faultsAt, HOLLOW, robotsAnswer, withEtag } from './faults.ts';

/** Stands for one of the pages that there are by then. */
const somePage = fc.nat(20);
const addition = fc.tuple(fc.constant('add'), somePage, fc.constantFrom('page', 'page', 'slash', 'text', 'orphan'));
const edit = fc.oneof(
  addition,
  fc.tuple(fc.constantFrom('change', 'menu', 'alias'), somePage),
  fc.tuple(fc.constant('remove'), somePage, fc.constantFrom('page', 'link', 'both')),
  fc.tuple(fc.constant('move'), somePage, fc.constantFrom('relink', 'keep link', 'no redirect')),
);
const target = fc.oneof(
  fc.constantFrom('*', 'pages', 'robots', '/', '/sitemap.xml'),
  fc.record({ page: somePage, at: fc.constantFrom('path', 'href') }),
);
const scenario = fc.record({
  hasEtags: fc.boolean(),
  hasSitemap: fc.boolean(),
  seedRedirects: fc.boolean(),
  concurrency: fc.constantFrom(1, 4),
  first: fc.array(addition, { minLength: 3, maxLength: 8 }),
  steps: fc.array(fc.record({ edits: fc.array(edit, { maxLength: 2 }), faults: faultsAt(target) }), {
    minLength: 3,
    maxLength: 6,
  }),
});

class ModelSite {
  faults = [];
  readonly #hasSitemap: boolean;
  readonly #pages;
  readonly #redirects = new Map();
  readonly #menu = new Set();

  constructor({ hasSitemap, seedRedirects }) {
    this.#hasSitemap = hasSitemap;
    this.#pages = [{ id: 0, path: seedRedirects ? '/en/' : '/', href: '/', edition: 0 }];
    if (seedRedirects) this.#redirects.set('/', this.#pages[0]);
  }

  apply([name, number, how]) {
    const page = this.#pages[number % this.#pages.length];
    if (name === 'add') this.#add(page.form === 'text' ? this.#pages[0] : page, how);
    else if (name === 'change') page.edition++;
    else if (page.id === 0 || page.isDead) return;
    else if (name === 'menu') this.#menu.delete(page) || this.#menu.add(page);
    else if (name === 'remove') Object.assign(page, { isDead: how !== 'link', isUnlinked: how !== 'page' });
    else if (name === 'alias') {
      page.href = `/alias-${this.#redirects.size}`;
      this.#redirects.set(page.href, page);
    } else {
      if (how !== 'no redirect') this.#redirects.set(page.path, page);
      page.path = `/moved${page.path}`;
      if (how !== 'keep link') page.href = page.path;
    }
  }

  #add(parent, form) {
    const id = this.#pages.length;
    const path = `/${id}${{ slash: '/', text: '.txt' }[form] ?? ''}`;
    const page = { id, path, href: form === 'slash' ? `/${id}` : path, edition: 0, parent, form };
    this.#pages.push(page);
    if (form === 'slash') this.#redirects.set(page.href, page);
  }

  #childrenOf = (page) => this.#pages.filter((one) => one.parent === page && !one.isUnlinked && one.form !== 'orphan');
  #inMenu = () => [...this.#menu].filter((page) => !page.isUnlinked);
  #inSitemap = () => this.#pages.filter((page) => this.#hasSitemap && !page.isUnlinked && !page.isDead);
  #pageAt = (path) => this.#pages.find((page) => page.path === path && !page.isDead);

  /** Differs whenever the page's main content does. */
  versionAt(path) {
    const page = this.#pageAt(path);
    return page && `${page.edition} ${this.#childrenOf(page).map(({ id }) => id)}`;
  }

  /** The version of each page that a crawl without faults would reach. */
  get reachable() {
    const reached = new Set([this.#pages[0], ...this.#inMenu(), ...this.#inSitemap()]);
    for (const page of reached) if (!page.isDead) for (const child of this.#childrenOf(page)) reached.add(child);
    return new Map([...reached].filter(({ isDead }) => !isDead).map(({ path }) => [path, this.versionAt(path)]));
  }

  faultAt(path) {
    const isInner = !['/', '/en/', '/sitemap.xml'].includes(path);
    const pathOf = (at) => (at.at ? this.#pages[at.page % this.#pages.length][at.at] : at);
    return this.faults.find(([at]) => at === '*' || (at === 'pages' && isInner) || pathOf(at) === path)?.[1];
  }

  answer(path) {
    if (path === '/sitemap.xml' && this.#hasSitemap) return sitemap(this.#inSitemap().map((page) => SITE + page.path));
    if (this.#redirects.has(path)) return moved(this.#redirects.get(path).path);
    const page = this.#pageAt(path);
    if (!page) return undefined;
    const { id, edition, form } = page;
    if (form === 'text')
      return { body: `Leaflet ${id}\n\nEdition ${edition} is on ropes.`, headers: { 'content-type': 'text/plain' } };
    const menu = this.#inMenu().map((entry) => `<a href="${entry.href}">Menu ${entry.id}</a>`);
    const links = this.#childrenOf(page).map(
      (child) => `<p>The crew also likes <a href="${child.href}">knot ${child.id}</a>, which holds in a storm.</p>`,
    );
    return `<!doctype html><title>Knot ${id} | Knots</title><nav><a href="/">Home</a> ${menu.join(' ')}</nav>
      <main><h1>Knot ${id}</h1>${links.join('')}${prose(`knot ${id} in edition ${edition}`)}</main>`;
  }
}

/** Leaves out what a schedule rightly believes: a second empty page or shell, and a new address that fails twice. */
function withoutAgreement(steps) {
  const seen = new Set();
  const relinks = (step) => step?.edits.some(([name]) => name === 'move' || name === 'alias');
  return steps.map((step, index) => {
    const isFirst = ([, kind]) => !['empty', 'shell'].includes(kind) || (!seen.has(kind) && seen.add(kind));
    return { ...step, faults: relinks(steps[index - 1]) ? [] : step.faults.filter(isFirst) };
  });
}

async function agreesWithModel(given) {
  const { hasEtags, hasSitemap, concurrency, first, steps } = given;
  const site = new ModelSite(given);
  const schedule = new FakeSchedule({ sitemaps: hasSitemap, documents: true, concurrency }, ({ path, headers }) => {
    if (site.faultAt(path)) return FAULTS[site.faultAt(path)];
    return hasEtags ? withEtag(site.answer(path), headers) : site.answer(path);
  });
  schedule.robots = () => robotsAnswer(site.faults, hasSitemap && '/sitemap.xml');
  /** The version that was last reported of each page. */
  const reported = new Map();
  const wasAbsent = new Set();
  for (const { edits, faults } of [{ edits: first, faults: [] }, ...withoutAgreement(steps), ...calmRuns(4)]) {
    for (const one of edits) site.apply(one);
    site.faults = faults;
    for (const path of reported.keys()) if (!site.reachable.has(path)) wasAbsent.add(path);
    schedule.restart();
    for (const line of (await schedule.run()).lines) {
      const [change, path] = line.split(' ');
      if (change === 'gone') {
        expect(wasAbsent.delete(path) && reported.delete(path), `${line}, which was there`).toBe(true);
        continue;
      }
      // A page that is first found as a notice has no copy that could be kept.
      const mayBeNotice = HOLLOW.includes(site.faultAt(path)) && (reported.get(path) ?? 'notice') === 'notice';
      const version = mayBeNotice ? 'notice' : site.versionAt(path);
      expect(change, line).toBe(reported.has(path) ? 'changed' : 'new');
      if (!mayBeNotice) expect([site.faultAt(path), version === reported.get(path)], line).toEqual([undefined, false]);
      reported.set(path, version);
    }
  }
  expect(reported).toEqual(site.reachable);
  expect(schedule.sources[0]).toMatchObject({ state: 'healthy' });
}

test('a site schedule reports what happened to its site, whatever the faults', { timeout: 900_000 }, async () => {
  await fc.assert(fc.asyncProperty(scenario, agreesWithModel), CASES);
});
