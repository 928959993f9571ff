// The ways in which the newsroom's sites are built. Each draws its whole site from its stories, newest first.
import type { Reply } from './site.ts';

export interface Draft {
  /** From 1, in order of publication on its site. */
  number: number;
  title: string;
  author: string;
  publishedAt: number;
  paragraphs: string[];
}

export interface Drawing {
  /** Front pages, sections, feeds and sitemaps, by path. */
  lists: Record<string, string | Reply>;
  /** Pages that are neither lists nor stories. */
  others?: Record<string, string | Reply>;
  /** The path of the sitemap that robots.txt names. */
  sitemap?: string;
}

export interface Layout {
  language: 'en' | 'de' | 'ja' | 'ar';
  /** What its lists can be asked for conditionally by. */
  validator: 'etag' | 'last-modified' | null;
  /** Whether a crawler can learn when a story was published. */
  isDated: boolean;
  path(story: Draft): string;
  /** Further addresses of a story. */
  twins?(story: Draft): string[];
  story(story: Draft, origin: string): string;
  draw(stories: Draft[], origin: string): Drawing;
}

const PAGE_SIZE = 5;
const iso = (story: Draft) => new Date(story.publishedAt).toISOString();
const day = (story: Draft) => iso(story).slice(0, 10);
const slug = (story: Draft) => story.title.toLowerCase().replace(/[^a-z0-9]+/g, '-');
const prose = (story: Draft) => story.paragraphs.map((text) => `<p>${text}</p>`).join('\n');
const each = <T>(items: T[], draw: (item: T) => string) => items.map(draw).join('\n');
const xml = (body: string, type = 'application/xml'): Reply => ({
  body: `<?xml version="1.0" encoding="UTF-8"?>\n${body}`,
  headers: { 'content-type': type },
});
const html = (title: string, body: string, head = '', root = 'lang="en"') =>
  `<!doctype html><html ${root}><head><meta charset="utf-8"><title>${title}</title>${head}</head><body>${body}</body></html>`;
const menu = (links: Record<string, string>) =>
  `<nav>${each(Object.entries(links), ([href, label]) => `<a href="${href}">${label}</a>`)}</nav>`;
const openGraph = (story: Draft) =>
  `<meta property="og:type" content="article"><meta property="og:title" content="${story.title}"><meta property="article:published_time" content="${iso(story)}"><meta name="author" content="${story.author}">`;
const jsonLd = (story: Draft) =>
  `<script type="application/ld+json">${JSON.stringify({
    '@context': 'https://schema.org',
    '@graph': [
      { '@type': 'NewsArticle', headline: story.title, datePublished: iso(story), author: { '@id': '#writer' } },
      { '@type': 'Person', '@id': '#writer', name: story.author },
    ],
  })}</script>`;
const urlset = (entries: string) =>
  xml(
    `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">${entries}</urlset>`,
  );
const SHELL = '<div id="app">Loading…</div>';
const POLICY = each(
  [1, 2, 3, 4, 5, 6],
  (n) =>
    `<p>${n}. We keep what you tell us only for as long as we need it, and we pass it to nobody unless the law says that we must. You may ask to see it or to have it removed at any time.</p>`,
);

/** A list in pages. `draw` is given the path of the page that follows, if there is one. */
function paged(
  stories: Draft[],
  pathOf: (page: number) => string,
  draw: (stories: Draft[], next: string | null) => string,
) {
  const count = Math.max(1, Math.ceil(stories.length / PAGE_SIZE));
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      pathOf(index + 1),
      draw(stories.slice(index * PAGE_SIZE, (index + 1) * PAGE_SIZE), index + 1 < count ? pathOf(index + 2) : null),
    ]),
  );
}

const DESKS = ['world', 'business'];
const deskMenu = menu({
  '/': 'Home',
  '/world/': 'World',
  '/business/': 'Business',
  '/about': 'About us',
  '/login': 'Sign in',
});

/** A front page and paged sections, with the date in each address. */
const sections: Layout = {
  language: 'en',
  validator: 'etag',
  isDated: true,
  path: (story) => `/${day(story).replaceAll('-', '/')}/${slug(story)}`,
  story: (story) =>
    html(
      `${story.title} | Harbour Post`,
      `${deskMenu}<article><h1>${story.title}</h1>${prose(story)}</article>`,
      openGraph(story),
    ),
  draw(stories) {
    const teasers = (some: Draft[]) =>
      each(
        some,
        (story) =>
          `<article><h2><a href="${this.path(story)}">${story.title}</a></h2><time datetime="${iso(story)}">${day(story)}</time><p>${story.paragraphs[0]}</p></article>`,
      );
    const desks = DESKS.map((desk, index) =>
      paged(
        stories.filter(({ number }) => number % DESKS.length === index),
        (page) => (page === 1 ? `/${desk}/` : `/${desk}/page/${page}/`),
        (some, next) =>
          html(
            desk,
            `${deskMenu}<main><h1>${desk}</h1>${teasers(some)}${next ? `<a rel="next" href="${next}">Older</a>` : ''}</main>`,
          ),
      ),
    );
    const front = html(
      'Harbour Post',
      `${deskMenu}<main>${teasers(stories.slice(0, 3))}</main>`,
      '<meta property="og:type" content="article">',
    );
    return {
      lists: Object.assign({ '/': front }, ...desks),
      others: {
        '/about': html('About us', `${deskMenu}<h1>About us</h1>${POLICY}`),
        '/login': html('Sign in', '<form><input name="user"></form>'),
      },
    };
  },
};

/** A front page that needs scripts, and stories with no metadata: only the feed knows them. */
const feed: Layout = {
  language: 'en',
  validator: 'last-modified',
  isDated: true,
  path: (story) => `/n/${story.number.toString(36)}x`,
  story: (story) => html(story.title, `<h1>${story.title}</h1>${prose(story)}`),
  draw(stories, origin) {
    const items = each(
      stories,
      (story) =>
        `<item><title>${story.title}</title><link>${origin}${this.path(story)}</link><dc:creator>${story.author}</dc:creator><pubDate>${new Date(story.publishedAt).toUTCString()}</pubDate></item>`,
    );
    return {
      lists: {
        '/': html('Valley Wire', SHELL, '<link rel="alternate" type="application/rss+xml" href="/latest.rss">'),
        '/latest.rss': xml(
          `<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Valley Wire</title>${items}</channel></rss>`,
          'application/rss+xml',
        ),
      },
    };
  },
};

/** Only the news sitemap that robots.txt names leads to the stories. */
const newsSitemap: Layout = {
  language: 'en',
  validator: null,
  isDated: true,
  path: (story) => `/news/${slug(story)}.html`,
  story: (story) =>
    html(`${story.title} - Coast Courier`, `<main><h1>${story.title}</h1>${prose(story)}</main>`, jsonLd(story)),
  draw(stories, origin) {
    const entries = each(
      stories,
      (story) =>
        `<url><loc>${origin}${this.path(story)}</loc><news:news><news:publication_date>${iso(story)}</news:publication_date><news:title>${story.title}</news:title></news:news></url>`,
    );
    return {
      lists: { '/': html('Coast Courier', SHELL), '/news-sitemap.xml': urlset(entries) },
      sitemap: '/news-sitemap.xml',
    };
  },
};

/** A sitemap for each month, oldest first, and one for the standing pages. Stories use microdata. */
const sitemapIndex: Layout = {
  language: 'en',
  validator: 'etag',
  isDated: true,
  path: (story) => `/${slug(story)}/`,
  story: (story) =>
    html(
      `Upland Review: ${story.title}`,
      `<div itemscope itemtype="https://schema.org/NewsArticle"><h1 itemprop="headline">${story.title}</h1><span itemprop="author" itemscope itemtype="https://schema.org/Person"><span itemprop="name">${story.author}</span></span><meta itemprop="datePublished" content="${iso(story)}">${prose(story)}</div>`,
    ),
  draw(stories, origin) {
    const months = new Map<string, Draft[]>();
    for (const story of [...stories].reverse()) {
      const path = `/post-sitemap-${day(story).slice(0, 7)}.xml`;
      months.set(path, [...(months.get(path) ?? []), story]);
    }
    const index = each(
      [...months],
      ([path, some]) => `<sitemap><loc>${origin}${path}</loc><lastmod>${iso(some.at(-1) as Draft)}</lastmod></sitemap>`,
    );
    const entry = (story: Draft) =>
      `<url><loc>${origin}${this.path(story)}</loc><lastmod>${iso(story)}</lastmod></url>`;
    return {
      lists: {
        '/': html('Upland Review', SHELL),
        '/sitemap_index.xml': xml(
          `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${index}<sitemap><loc>${origin}/page-sitemap.xml</loc></sitemap></sitemapindex>`,
        ),
        '/page-sitemap.xml': urlset(
          each(['/', '/privacy-policy/'], (path) => `<url><loc>${origin}${path}</loc></url>`),
        ),
        ...Object.fromEntries([...months].map(([path, some]) => [path, urlset(each(some, entry))])),
      },
      others: {
        '/privacy-policy/': html(
          'Privacy policy',
          `<h1>Privacy policy</h1>${POLICY}`,
          '<meta property="og:type" content="article">',
        ),
      },
      sitemap: '/sitemap_index.xml',
    };
  },
};

/** Tables, numeric ids, and no date anywhere. */
const numeric: Layout = {
  language: 'de',
  validator: null,
  isDated: false,
  path: (story) => `/show.php?id=${story.number}`,
  story: (story) =>
    html(
      story.title,
      `<table><tr><td><a href="/">Start</a><td><b>${story.title}</b><br><br>${story.paragraphs.join('<br><br>')}</table>`,
      '',
      'lang="de"',
    ),
  draw(stories) {
    const draw = (some: Draft[], next: string | null) =>
      html(
        'Talbote',
        `<table>${each(some, (story) => `<tr><td><a href="${this.path(story)}">${story.title}</a>`)}</table>${next ? `<a href="${next}">Weiter »</a>` : ''}`,
        '',
        'lang="de"',
      );
    return { lists: paged(stories, (page) => (page === 1 ? '/' : `/liste.php?seite=${page}`), draw) };
  },
};

/** A script with no spaces, in paths too, and dates only as a reader sees them. */
const japanese: Layout = {
  language: 'ja',
  validator: 'last-modified',
  isDated: true,
  path: (story) => encodeURI(`/記事/${story.number}`),
  story: (story) =>
    html(
      `${story.title}｜港新聞`,
      `${menu({ '/': 'ホーム', '/社会/': '社会' })}<div><h1>${story.title}</h1><div>著者：${story.author}</div><time datetime="${iso(story)}">${day(story).replace(/-(..)-(..)/, '年$1月$2日')}</time>${prose(story)}</div>`,
      '',
      'lang="ja"',
    ),
  draw(stories) {
    const draw = (some: Draft[], next: string | null) =>
      html(
        '港新聞',
        `${menu({ '/': 'ホーム', '/社会/': '社会', '/会社概要': '会社概要' })}<ul>${each(some, (story) => `<li><a href="${this.path(story)}">${story.title}</a><time datetime="${iso(story)}"></time></li>`)}</ul>${next ? `<a href="${next}">次へ</a>` : ''}`,
        '',
        'lang="ja"',
      );
    return {
      lists: {
        '/': draw(stories.slice(0, 2), null),
        ...paged(stories, (page) => encodeURI(page === 1 ? '/社会/' : `/社会/?page=${page}`), draw),
      },
      others: {
        [encodeURI('/会社概要')]: html(
          '会社概要',
          `<h1>会社概要</h1><p>${'当社は港町の出来事を毎日お伝えしている小さな新聞社です。'.repeat(12)}</p>`,
          '',
          'lang="ja"',
        ),
      },
    };
  },
};

/** Right to left, with cards that are one link each, and an Atom feed of only the latest stories. */
const arabic: Layout = {
  language: 'ar',
  validator: 'etag',
  isDated: true,
  path: (story) => encodeURI(`/أخبار/${story.title.replaceAll(' ', '-')}`),
  story: (story) =>
    html(
      `${story.title} - صوت الميناء`,
      `<article><h1>${story.title}</h1>${prose(story)}</article>`,
      jsonLd(story),
      'lang="ar" dir="rtl"',
    ),
  draw(stories, origin) {
    const card = (story: Draft) =>
      `<a class="card" href="${this.path(story)}"><h3>${story.title}</h3><p>${story.paragraphs[0]}</p><time datetime="${iso(story)}"></time></a>`;
    const draw = (some: Draft[], next: string | null) =>
      html(
        'صوت الميناء',
        `${each(some, card)}${next ? `<div class="pagination"><a href="${next}">التالي</a></div>` : ''}`,
        '<link rel="alternate" type="application/atom+xml" href="/atom.xml">',
        'lang="ar" dir="rtl"',
      );
    const entries = each(
      stories.slice(0, 3),
      (story) =>
        `<entry><title>${story.title}</title><link href="${origin}${this.path(story)}"/><published>${iso(story)}</published></entry>`,
    );
    return {
      lists: {
        ...paged(stories, (page) => (page === 1 ? '/' : `/?page=${page}`), draw),
        '/atom.xml': xml(`<feed xmlns="http://www.w3.org/2005/Atom">${entries}</feed>`, 'application/atom+xml'),
      },
    };
  },
};

/** Every story also has an AMP copy, a print view and a short address, and the lists link to them all. */
const twins: Layout = {
  language: 'en',
  validator: null,
  isDated: true,
  path: (story) => `/story/${slug(story)}`,
  twins: (story) => [`/story/${slug(story)}/amp`, `/story/${slug(story)}?print=1`, `/s/${10_000 + story.number}`],
  story(story, origin) {
    const path = this.path(story);
    const head = `${openGraph(story)}<link rel="canonical" href="${origin}${path}"><link rel="amphtml" href="${path}/amp">`;
    return html(
      story.title,
      `<article><h1>${story.title}</h1>${prose(story)}<a href="${path}?print=1">Print</a></article>`,
      head,
    );
  },
  draw(stories) {
    const teaser = (story: Draft) =>
      `<div><h3><a href="${this.path(story)}">${story.title}</a></h3><time datetime="${iso(story)}"></time>${each(this.twins?.(story) ?? [], (twin) => `<a href="${twin}">Read</a>`)}</div>`;
    const draw = (some: Draft[], next: string | null) =>
      html('Lake Ledger', each(some, teaser), next ? `<link rel="next" href="${next}">` : '');
    return { lists: paged(stories, (page) => (page === 1 ? '/' : `/page/${page}`), draw) };
  },
};

const TAGS = ['ferries', 'council', 'weather'];
const blogHeader = `<header><h1><a href="/">Quay Notes</a></h1><time datetime="2031-01-01">Today</time>${menu({ '/about/': 'About', '/terms/': 'Terms', '/?s=pier': 'Search' })}</header>`;
const tagOf = (story: Draft) => TAGS[story.number % TAGS.length];

/** A blog with long teasers, tag and author pages, plain bylines, and standing pages that call themselves articles. */
const blog: Layout = {
  language: 'en',
  validator: 'last-modified',
  isDated: true,
  path: (story) => `/notes/entry${story.number}/`,
  story: (story) =>
    html(
      `${story.title} – Quay Notes`,
      `${blogHeader}<article><h1>${story.title}</h1><p>By ${story.author} on <time datetime="${iso(story)}">${day(story)}</time></p>${prose(story)}<a rel="tag" href="/tag/${tagOf(story)}/">${tagOf(story)}</a></article>`,
    ),
  draw(stories) {
    const teaser = (story: Draft) =>
      `<article><h2><a href="${this.path(story)}">${story.title}</a></h2><time datetime="${iso(story)}">${day(story)}</time><p>${story.paragraphs.slice(0, 2).join(' ')}</p><a href="/tag/${tagOf(story)}/">${tagOf(story)}</a> <a href="/author/desk/">Desk</a></article>`;
    const draw = (some: Draft[], next: string | null) =>
      html(
        'Quay Notes',
        `${blogHeader}${each(some, teaser)}${next ? `<a href="${next}">Older posts</a>` : ''}`,
        '<meta property="og:type" content="article">',
      );
    const standing = (title: string) =>
      html(
        `${title} – Quay Notes`,
        `${blogHeader}<article><h1>${title}</h1>${POLICY}</article>`,
        '<meta property="og:type" content="article">',
      );
    return {
      lists: {
        ...paged(stories, (page) => (page === 1 ? '/' : `/page/${page}/`), draw),
        ...Object.fromEntries(
          TAGS.map((tag) => [
            `/tag/${tag}/`,
            draw(stories.filter((story) => tagOf(story) === tag).slice(0, PAGE_SIZE), null),
          ]),
        ),
        '/author/desk/': draw(stories.slice(0, PAGE_SIZE), null),
      },
      others: { '/about/': standing('About'), '/terms/': standing('Terms') },
    };
  },
};

export const LAYOUTS = { sections, feed, newsSitemap, sitemapIndex, numeric, japanese, arabic, twins, blog };
export type LayoutName = keyof typeof LAYOUTS;
