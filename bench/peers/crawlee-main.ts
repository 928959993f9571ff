// node crawlee-main.ts URL CONCURRENCY FILE
import { createWriteStream } from 'node:fs';
import { CheerioCrawler, Configuration, LogLevel, log } from '@crawlee/cheerio';

const [url = '', inFlight, file = ''] = process.argv.slice(2);
const concurrency = Number(inFlight);
const out = createWriteStream(file);
log.setLevel(LogLevel.ERROR);

const crawler = new CheerioCrawler(
  {
    // Left to itself, the pool starts small, and shrinks whenever the CPU is busy.
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    autoscaledPoolOptions: { desiredConcurrency: concurrency, maybeRunIntervalSecs: 0.05 },
    useSessionPool: false,
    persistCookiesPerSession: false,
    async requestHandler({ request, response, body, $, enqueueLinks }) {
      // Crawlee hands over a 404 like any other page.
      if (response.statusCode !== 200) return;
      const title = $('title').first().text();
      out.write(
        `${JSON.stringify({ url: request.loadedUrl, status: response.statusCode, bytes: body.length, title })}\n`,
      );
      await enqueueLinks();
    },
  },
  new Configuration({ persistStorage: false, availableMemoryRatio: 0.9 }),
);

await crawler.run([url]);
// Whatever Crawlee leaves pending is no part of the crawl, and must not count in its time.
out.end(() => process.exit());
