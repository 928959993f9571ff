// A crawler of your own that prints page titles. Start it twice, as owl_1 and owl_2, and kill owl_1 while it works:
// owl_2 goes on where it stopped. ADDRESS is a Skein server's URL, or ZooKeeper's HOST:PORT.
import { parseHTML } from 'linkedom';
import { ClusterCrawler } from 'skein-crawler';

const [address, name, ...urls] = process.argv.slice(2);
if (!address || !name) {
  console.error('Usage: node examples/custom-crawler.ts ADDRESS NAME [URL...]');
  process.exit(2);
}

class TitleCrawler extends ClusterCrawler {
  override preRunning(): void {
    console.error(`${this.name} is a ${this.role}`);
  }
}

const crawler = new TitleCrawler({
  ...(address.includes('://') ? { server: address } : { zkHosts: address }),
  group: 'titles',
  name,
  runner: 1,
  backup: 1,
  rejoin: true,
});

crawler.registerFactory({
  async sender({ url, method }, { signal }): Promise<string> {
    const response = await fetch(url, { method, signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response.text();
  },
  parser: (html): string => parseHTML(html).document.title,
  dataHandler: (title, { item }): object => ({ url: item.url, title: title.trim() }),
  persistence: (page): void => console.log(JSON.stringify(page)),
});

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

// Anybody who can reach the group may give out work. Here a member gives some to itself.
await crawler.registerMetadata();
if (urls.length > 0) await crawler.records.assign(name, { running_content: urls.map((url) => ({ url })) });
await crawler.run({ signal: stop.signal });
