// News sites on loopback that are built in different ways and can publish at any time.
import { createHash } from 'node:crypto';
import { type Draft, LAYOUTS, type Layout, type LayoutName } from './newsroom-layouts.ts';
import { type Hit, type Reply, type Site, serve, text } from './site.ts';

export type { LayoutName };
export const LAYOUT_NAMES = Object.keys(LAYOUTS) as LayoutName[];
export const HOUR_MS = 3_600_000;

export interface Story extends Draft {
  /** Its canonical address. */
  url: string;
}

export type Kind = 'article' | 'twin' | 'list' | 'other' | 'robots' | 'missing';

export interface NewsRequest {
  url: string;
  kind: Kind;
  status: number;
  atMs: number;
}

export interface Outlet {
  layout: LayoutName;
  /** The origin, which is all that a crawl needs as a seed. */
  url: string;
  /** A route added to `site.routes` overrides the layout, and replacing `*` takes over the whole host. */
  site: Site;
  /** False where no page, feed or sitemap gives a story's date. */
  isDated: boolean;
  /** Newest first. */
  stories: Story[];
  requests: NewsRequest[];
  kindOf(url: string): Kind;
  /** Publishes one story, by default now. Stories must be published in order of time. */
  publish(publishedAt?: number): Story;
}

export interface Newsroom {
  outlets: Outlet[];
  /** The seeds. */
  urls: string[];
  /** Every story so far, newest first. */
  stories(): Story[];
  /** Every request so far, in order. */
  requests(): NewsRequest[];
  kindOf(url: string): Kind;
  /** Publishes this many stories on every host, and returns them. */
  publish(count?: number): Story[];
  close(): Promise<void>;
}

export interface NewsroomOptions {
  /** By default, one for each layout. */
  hosts?: number;
  /** Given to the hosts in turn. */
  layouts?: LayoutName[];
  /** Recent stories on each host, an hour apart, the latest about an hour old. */
  stories?: number;
  /** Further stories on each host, three days apart, the latest ten days old. */
  oldStories?: number;
}

const WORDS = {
  en: {
    author: 'Example Writer',
    titles: ['Council votes to rebuild pier', 'Ferry timetable changes for winter', 'Market hall opens after repairs'],
    body: 'The work was agreed at a meeting on Tuesday, after engineers said that another winter would be one too many. The cost will be shared between the town and the region, and the first payment is due before the summer.',
  },
  de: {
    author: 'Beispiel Redaktion',
    titles: [
      'Gemeinderat beschließt neue Brücke',
      'Fähre fährt im Winter seltener',
      'Markthalle öffnet nach dem Umbau',
    ],
    body: 'Die Arbeiten wurden am Dienstag beschlossen, nachdem Fachleute vor einem weiteren Winter gewarnt hatten. Die Kosten teilen sich die Stadt und der Kreis, und die erste Zahlung ist noch vor dem Sommer fällig.',
  },
  ja: {
    author: '見本記者',
    titles: ['町議会が桟橋の再建を決定', '冬のフェリー時刻表が変更に', '改修を終えた市場が再開'],
    body: '工事は火曜日の会議で決まった。技術者は、このままでは次の冬を越せないと説明した。費用は町と県が分担し、最初の支払いは夏までに行われる予定だ。工事の間も船は南側の岸壁を使って運航を続ける。',
  },
  ar: {
    author: 'كاتب تجريبي',
    titles: ['المجلس يقرر إعادة بناء الرصيف', 'تغيير مواعيد العبارات في الشتاء', 'افتتاح السوق بعد انتهاء الترميم'],
    body: 'تقرر العمل في اجتماع يوم الثلاثاء بعد أن قال المهندسون إن البناء لن يتحمل شتاء آخر. وستتقاسم البلدة والإقليم التكاليف، ومن المقرر أن تسدد الدفعة الأولى قبل حلول فصل الصيف.',
  },
};

type Resource = { kind: Kind; reply: () => string | Reply };

export async function openNewsroom(options: NewsroomOptions = {}): Promise<Newsroom> {
  const { layouts = LAYOUT_NAMES, hosts = layouts.length, stories = 8, oldStories = 0 } = options;
  const outlets = await Promise.all(
    Array.from({ length: hosts }, (_, index) => openOutlet(layouts[index % layouts.length] as LayoutName, index)),
  );
  const now = Date.now();
  for (const [index, outlet] of outlets.entries()) {
    // No two hosts publish at the same moment, so that "the latest" has one meaning.
    const start = now - (index * HOUR_MS) / hosts;
    for (let age = oldStories - 1; age >= 0; age--) outlet.publish(start - (10 + 3 * age) * 24 * HOUR_MS);
    for (let age = stories; age > 0; age--) outlet.publish(start - age * HOUR_MS);
  }
  return {
    outlets,
    urls: outlets.map(({ url }) => url),
    stories: () => outlets.flatMap((outlet) => outlet.stories).sort((a, b) => b.publishedAt - a.publishedAt),
    requests: () => outlets.flatMap((outlet) => outlet.requests).sort((a, b) => a.atMs - b.atMs),
    kindOf: (url) => outlets.find((outlet) => outlet.url === new URL(url).origin)?.kindOf(url) ?? 'missing',
    publish: (count = 1) => outlets.flatMap((outlet) => Array.from({ length: count }, () => outlet.publish())),
    close: async () => void (await Promise.all(outlets.map(({ site }) => site.close()))),
  };
}

async function openOutlet(name: LayoutName, index: number): Promise<Outlet> {
  const layout: Layout = LAYOUTS[name];
  const words = WORDS[layout.language];
  let drawn: Map<string, Resource> | null = null;
  let modifiedAt = 0;
  const find = (path: string): Resource | undefined => {
    if (!drawn) {
      drawn = draw(layout, outlet);
      // Skein does not store a date within the current second, so a site starts out older than that.
      const changedAt = Date.now() - (modifiedAt === 0 ? 60_000 : 0);
      // The header counts whole seconds, and must differ after each change.
      modifiedAt = Math.max(modifiedAt + 1000, Math.floor(changedAt / 1000) * 1000);
    }
    return drawn.get(path);
  };
  const site = await serve((hit) => {
    const resource = find(hit.path);
    const reply = resource ? answer(hit, resource, layout, modifiedAt) : { status: 404, body: 'Not found' };
    outlet.requests.push({
      url: site.url + hit.path,
      kind: resource?.kind ?? 'missing',
      status: reply.status ?? 200,
      atMs: hit.atMs,
    });
    return reply;
  });
  const outlet: Outlet = {
    layout: name,
    url: site.url,
    site,
    isDated: layout.isDated,
    stories: [],
    requests: [],
    kindOf: (url) => find(url.slice(site.url.length) || '/')?.kind ?? 'missing',
    publish(publishedAt = Date.now()) {
      const number = outlet.stories.length + 1;
      const title = `${words.titles[number % words.titles.length]} ${index}x${number}`;
      const paragraphs = [1, 2, 3, 4].map((part) => `${words.body} (${index}x${number}, ${part})`);
      const draft = {
        number,
        title,
        author: words.author,
        paragraphs,
        publishedAt: Math.floor(publishedAt / 1000) * 1000,
      };
      const story = { ...draft, url: site.url + layout.path(draft) };
      outlet.stories.unshift(story);
      drawn = null;
      return story;
    },
  };
  return outlet;
}

function draw(layout: Layout, { stories, url }: Outlet): Map<string, Resource> {
  const { lists, others = {}, sitemap } = layout.draw(stories, url);
  const robots = text(`User-agent: *\nAllow: /\n${sitemap ? `Sitemap: ${url}${sitemap}\n` : ''}`);
  const resources = new Map<string, Resource>([['/robots.txt', { kind: 'robots', reply: () => robots }]]);
  for (const [path, reply] of Object.entries(lists)) resources.set(path, { kind: 'list', reply: () => reply });
  for (const [path, reply] of Object.entries(others)) resources.set(path, { kind: 'other', reply: () => reply });
  for (const story of stories) {
    resources.set(layout.path(story), { kind: 'article', reply: () => layout.story(story, url) });
    for (const twin of layout.twins?.(story) ?? []) {
      resources.set(twin, { kind: 'twin', reply: () => `${layout.story(story, url)}<!-- ${twin} -->` });
    }
  }
  return resources;
}

function answer(hit: Hit, resource: Resource, { validator }: Layout, modifiedAt: number): Reply {
  const given = resource.reply();
  const reply = typeof given === 'string' ? { body: given } : given;
  if (!validator || resource.kind === 'robots') return reply;
  const value =
    validator === 'etag'
      ? `"${createHash('sha1')
          .update(reply.body ?? '')
          .digest('hex')}"`
      : new Date(modifiedAt).toUTCString();
  const headers = { ...reply.headers, [validator]: value };
  const isFresh = hit.headers[validator === 'etag' ? 'if-none-match' : 'if-modified-since'] === value;
  return isFresh ? { status: 304, headers } : { ...reply, headers };
}
