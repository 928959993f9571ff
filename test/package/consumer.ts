// A program as a user of the package would write it. The test copies it into an empty project.
import { ApiError, Client, ClusterCrawler, type CrawlInput, type PageRecord } from 'skein-crawler';

export async function main(server: string, site: string): Promise<object> {
  const client = new Client(server);
  const options: CrawlInput = { url: site, scope: 'host', maxPages: 10 };
  const { id } = await client.createCrawl(options);
  const { state } = await client.waitForCrawl(id);
  const pages: PageRecord[] = [];
  for await (const page of client.pages(id)) pages.push(page);

  const schedule = await client.schedules.create({ cron: '0 0 1 1 *', crawl: options });
  const link = await client.links.create({ url: 'https://example.com/', code: 'typed' });
  // @ts-expect-error The options are typed.
  const refusal = await client.createCrawl({ url: site, scope: 'galaxy' }).catch((error: unknown) => error);

  const crawler = new ClusterCrawler({ server, group: 'own', name: 'owl_1', runner: 1, backup: 0 });
  const status = new Promise((resolve) => {
    crawler.registerFactory({
      sender: ({ url }, { signal }) => fetch(url, { signal }),
      parser: (response) => response.status,
      dataHandler: (parsed) => parsed,
      persistence: resolve,
    });
  });
  await crawler.started;
  await crawler.records.assign('owl_1', { running_content: [{ url: site }] });
  const running = crawler.run();
  const fetched = await status;
  await crawler.leave();
  await running;

  return {
    state,
    titles: pages.map(({ title }) => title).sort(),
    schedule: schedule.state,
    link: link.code,
    refusal: refusal instanceof ApiError && refusal.status,
    fetched,
    members: (await client.getGroup('own')).current_runner,
  };
}
