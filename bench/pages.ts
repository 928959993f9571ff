import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PAGE_BYTES = 3000;
const LINKS = 20;

/** The same numbers below `bound` for the same seed. */
function draws(seed: number): (bound: number) => number {
  let state = Math.imul(seed + 1, 2_654_435_761);
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const letter = draws(0);
const WORDS = Array.from({ length: 2000 }, () =>
  String.fromCharCode(...Array.from({ length: 2 + letter(8) }, () => 97 + letter(26))),
);

export const pathOfPage = (index: number): string => `/p/${index}.html`;

/** A page of 3 kB with 20 links. Half of them form a tree that reaches every page from the first; the rest are random. */
export function smallPage(index: number, pages: number): string {
  const draw = draws(index);
  const links = Array.from({ length: LINKS }, (_, nth) => {
    const target = nth < LINKS / 2 ? ((index * LINKS) / 2 + nth + 1) % pages : draw(pages);
    return `<li><a href="${pathOfPage(target)}">Page ${target}</a></li>`;
  });
  const end = '</p></body></html>';
  let html = `<!doctype html><html><head><meta charset="utf-8"><title>Page ${index}</title></head><body>`;
  html += `<h1>Page ${index}</h1><ul>${links.join('')}</ul><p>`;
  while (html.length < PAGE_BYTES) html += `${WORDS[draw(WORDS.length)]} `;
  return html.slice(0, PAGE_BYTES - end.length) + end;
}

/** Writes a site of such pages in `workDir`, and gives its root. */
export function writeSite(workDir: string, pages: number): string {
  const root = join(workDir, 'site');
  mkdirSync(join(root, 'p'), { recursive: true });
  for (let index = 0; index < pages; index++) writeFileSync(join(root, pathOfPage(index)), smallPage(index, pages));
  return root;
}
