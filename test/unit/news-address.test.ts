import { expect, test } from 'vitest';
import { originalOf } from '../../src/content/news/copies.ts';
import { periodInAddress, roleByAddress } from '../../src/content/page/address.ts';

const at = (path: string) => `https://post.example${path}`;

const ROLES = {
  article: [
    '/2026/03/01/pier',
    '/world/2026/mar/01/pier',
    '/2026-03-01-pier.html',
    '/council-votes-to-rebuild-pier/',
    '/story?id=9',
    '/?p=1234',
    '/news/view.html?idx=8576&page=1',
    '/news/newsbeat-50470672',
    '/article/7',
    '/记事/市议会投票决定重建北码头',
    '/новости/совет-решил-построить-новый-причал',
    '/category/world/council-votes-to-rebuild-pier',
    '/search-for-missing-sailor-ends',
    '/about/news/council-votes-to-rebuild-pier',
    '/council-votes-to-rebuild-pier/amp',
    '/2026/03/01/about',
    '/news/police-probe-terms-of-service',
    '/news/why-we-changed-our-front-page-2',
    '/topics/harbour/council-votes-to-rebuild-pier',
    '/2026/03/01/pier?s=09',
    '/news/view.php?id=9&search=pier',
    '/bbs/board.php?bo_table=news&wr_id=81',
    '/blog/why-we-left-vue.js',
    '/profile/the-woman-who-rebuilt-the-pier-123456',
  ],
  section: [
    '/',
    '/index.html',
    '/en/',
    '/?utm_source=x',
    '/category/arts-and-culture-news/',
    '/rubrique/monde',
    '/?cat=3',
    '/category/12345',
  ],
  archive: [
    '/author/maria-de-la-luz-garcia-lopez',
    '/tag/the-northern-pier-project/',
    '/author/desk',
    '/2026/',
    '/2026/03/',
    '/world/2026/03/01',
    '/world/page/2/',
    '/world?page=3',
    '/?m=202603',
    '/archive',
    '/politik/seite-2',
    '/search/label/Sport',
    '/news/index_2.html',
    '/category/world/page/2',
    '/2026/03/page/2/',
    '/tag/pier/page/2',
  ],
  feed: [
    '/feed/',
    '/rss.xml',
    '/world/index.xml',
    '/?feed=rss2',
    '/latest.atom',
    '/category/arts-and-culture-news/feed/',
  ],
  other: [
    '/login',
    '/account/settings',
    '/search?q=pier',
    '/?s=pier',
    '/page/2/?s=pier',
    '/search/all-of-our-stories?q=a/b',
    '/static/jquery-ui-1-12.js',
    '/privacy-policy/',
    '/de/impressum',
    '/о-нас',
    '/cart',
    '/basket/add/104233',
    '/shop/wishlist/add/blue-wool-winter-coat',
    '/photo-of-the-new-pier.jpg',
    '/comments/feed/',
    '/2026/03/01/pier/feed/',
    '/2026/03/01/pier?replytocom=4',
    '/2026/03/01/pier?share=email',
  ],
  unknown: [
    '/world/',
    '/pier-vote',
    '/社会/',
    '/?p=2',
    '/privacy',
    '/%E0%A4%A',
    '/basket/',
    '/?q=node/81',
    '/topics/council-votes-to-rebuild-the-pier',
    '/category/council-votes-to-rebuild-the-pier',
  ],
};

test.each(Object.entries(ROLES).flatMap(([role, paths]) => paths.map((path) => [path, role])))(
  '%s is %s',
  (path, role) => {
    expect(roleByAddress(at(path)) ?? 'unknown').toBe(role);
  },
);

test.each([
  ['/2026/03/01/pier', '2026-03-01', '2026-03-02'],
  ['/world/2025/dec/31/pier', '2025-12-31', '2026-01-01'],
  ['/story/2026-03-01/pier', '2026-03-01', '2026-03-02'],
  ['/20260301/pier.html', '2026-03-01', '2026-03-02'],
  ['/2026/0301/c1001.html', '2026-03-01', '2026-03-02'],
  ['/2026/03/10-things-to-know', '2026-03-01', '2026-04-01'],
  ['/archive/2019', '2019-01-01', '2020-01-01'],
  ['/?m=202602', '2026-02-01', '2026-03-01'],
  ['/post-sitemap-2024-03.xml', '2024-03-01', '2024-04-01'],
  ['/sitemaps/20240305.xml.gz', '2024-03-05', '2024-03-06'],
  ['/sitemap-2024.xml', '2024-01-01', '2025-01-01'],
  ['/sitemap.xml?yyyy=2024&mm=03&dd=05', '2024-03-05', '2024-03-06'],
])('%s names a period', (path, from, to) => {
  expect(periodInAddress(at(path))).toEqual({ from: Date.parse(from), to: Date.parse(to) });
});

test.each([
  '/story/2003',
  '/story?id=2003',
  '/remembering-2001-09-11',
  '/best-of-2019',
  '/news/20120412',
  '/post-sitemap12.xml',
  '/sitemap-2001-3000.xml',
])('%s names no period', (path) => expect(periodInAddress(at(path))).toBeNull());

test.each([
  ['/2026/03/01/pier/amp/', '/2026/03/01/pier/'],
  ['/amp/2026/03/01/pier', '/2026/03/01/pier'],
  ['/2026/03/01/pier.amp.html', '/2026/03/01/pier.html'],
  ['/story?print=1&id=9', '/story?id=9'],
  ['/pier?outputType=amp', '/pier'],
  ['/music/amp', null],
  ['/story?print=4711', null],
  ['/2026/03/01/camp-print', null],
])('%s is a copy of %s', (path, original) => expect(originalOf(at(path))).toBe(original && at(original)));
