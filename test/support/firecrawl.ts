import { Firecrawl } from '@mendable/firecrawl-js';
import { afterAll, beforeAll, expect } from 'vitest';
import { allowOnly } from './connections.ts';

export const client = (apiUrl: string, apiKey = 'any') => new Firecrawl({ apiUrl, apiKey });

/** Fails the file if anything in it tries to connect elsewhere, as telemetry would. */
export function talkOnlyTo(url: () => string) {
  const places = new Set<string>();
  let restore = () => {};
  beforeAll(() => {
    // The SDK would send even loopback requests to a proxy that the environment names.
    process.env.no_proxy = '*';
    restore = allowOnly(url(), (place) => places.add(place));
  });
  afterAll(() => {
    restore();
    expect([...places]).toEqual([new URL(url()).host]);
  });
}

export const pathsOf = (documents: { metadata?: { url?: string } }[]) =>
  documents.map(({ metadata }) => metadata?.url?.replace(/^http:\/\/[^/]+/, '')).sort();

export const sitemap = (urls: string[]) => ({
  headers: { 'content-type': 'application/xml' },
  body: `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`,
});

export const GUIDE = `<!doctype html><html lang="en"><head><title>Knots</title>
<meta name="description" content="How to tie them"><meta property="og:title" content="All knots">
<meta name="statusCode" content="500"><link rel="icon" href="/icon.png"><script>track()</script></head>
<body><header>Rope shop</header><nav><a href="/shop">Shop</a></nav>
<main><h1>Knots</h1><p class="lead">Start with the <a href="bowline" data-level="1">bowline</a>.</p>
<p class="promo">Buy rope</p><img data-src="/knot.png" alt="A knot"></main><footer>Imprint</footer></body></html>`;
