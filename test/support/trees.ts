import { page } from './site.ts';

/** The paths of a site of `size` pages, sorted as an outcome's are. */
export function treePaths(size: number): string[] {
  return Array.from({ length: size }, (_, index) => `/p/${index}`).sort();
}

/** A page of a tree rooted at `/p/0`. It also links to the root and a page far away, so most are found twice. */
export function treePage(path: string, size: number, fanOut = 10, ...more: string[]): string | undefined {
  const index = Number(/^\/p\/(\d+)$/.exec(path)?.[1] ?? size);
  if (index >= size) return undefined;
  const children = Array.from({ length: fanOut }, (_, child) => index * fanOut + child + 1).filter((n) => n < size);
  return page(`Page ${index}`, ...[...children, 0, (index * 7 + 3) % size].map((n) => `/p/${n}`), ...more);
}
