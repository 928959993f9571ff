// Usage: node skewed-member.ts HOURS OPTIONS_JSON [stop]. A member whose clock is wrong by HOURS.
import { ClusterCrawler } from '../../src/node/index.ts';

const [hours, options, stops] = process.argv.slice(2);
const now = Date.now;
Date.now = () => now() + Number(hours) * 3_600_000;

const crawler = new ClusterCrawler(JSON.parse(options));
await crawler.initial();
if (stops) await crawler.stopUpdateHeartbeat();
await crawler.run();
