import { closest, type Element, named } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { HIDDEN } from '../prepare/labels.ts';

const PLAIN_FRAGMENT = /^#[\w.:~%=+,/-]*$/;
const LINK_SCHEME = /^(?:https?|mailto|tel):/;
const UNSAFE = /[\s()<>\\|`]|&(?=#?\w+;)/g;
const PLAYER_FRAME = /\/(?:embed|videos?)\/|\/\/player\./;
const MAX_LENGTH = 4096;
const MAX_KNOWN = 20_000;
/** Links under a long base address can be far larger than their page. */
const MAX_GROWTH = 3_000_000;

const escapeMark = (mark: string): string =>
  mark === '&' ? '&amp;' : `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** A page may draw the buttons itself, in a small box. A film that is silent or runs by itself is decoration. */
function hasControls(player: Element): boolean {
  if (player.has('controls')) return true;
  const { holds = 0, prose = 0 } = player.parent ?? {};
  return (holds & Holds.BUTTON) !== 0 && prose === 0 && !['autoplay', 'muted', 'loop'].some((name) => player.has(name));
}

/** Makes a page's addresses absolute and safe to stand in Markdown. */
export class Addresses {
  readonly #base: string;
  /** Most links differ from an earlier one only in the fragment, and parsing is slow. */
  readonly #known = new Map<string, string | null>();
  #growth = 0;

  constructor(base: string) {
    this.#base = base;
  }

  /** Whether links are being left out, because there are too many. */
  get isFull(): boolean {
    return this.#growth > MAX_GROWTH;
  }

  link(href: string | undefined): string | null {
    if (href === undefined || href === '#' || href.length > MAX_LENGTH || this.isFull) return null;
    const hash = href.indexOf('#');
    const fragment = hash >= 0 && PLAIN_FRAGMENT.test(href.slice(hash)) ? href.slice(hash) : '';
    const page = this.#resolve(fragment === '' ? href : href.slice(0, hash));
    if (page === null) return null;
    this.#growth += page.length + fragment.length - href.length;
    return page + fragment;
  }

  /** That of a video, a sound or what else is embedded. Most other frames hold adverts or forms. */
  player(player: Element): string | null {
    const source = player.get('src') ?? named(player, 'source')[0]?.get('src');
    const isPlayer = player.name === 'iframe' ? PLAYER_FRAME.test(source ?? '') : hasControls(player);
    const isHidden = player.labels & HIDDEN || /^[01]$/.test(player.get('width') ?? '');
    const isInLink = closest(player, ({ name }) => name === 'a') !== undefined;
    return source && isPlayer && !isHidden && !isInLink ? this.link(source) : null;
  }

  image(element: Element): string | null {
    const address = this.link(imageSource(element));
    return address?.startsWith('http') ? address : null;
  }

  #resolve(href: string): string | null {
    let address = this.#known.get(href);
    if (address === undefined) {
      const absolute = URL.parse(href, this.#base)?.href ?? '';
      address = LINK_SCHEME.test(absolute) ? absolute.replace(UNSAFE, escapeMark) : null;
      if (this.#known.size < MAX_KNOWN) this.#known.set(href, address);
    }
    return address;
  }
}

/** An image that is loaded by script keeps its address in another attribute. A tracking pixel has none. */
export function imageSource(image: Element): string | undefined {
  const width = image.get('width');
  if (width === '1' || width === '0') return undefined;
  const isAddress = (address: string | undefined): boolean => !!address && !address.startsWith('data:');
  return (
    [image.get('data-src'), image.get('data-lazy-src'), image.get('data-original'), image.get('src')].find(isAddress) ??
    [(image.get('data-srcset') ?? image.get('srcset'))?.trim().split(/,?\s/, 1)[0]].find(isAddress)
  );
}
