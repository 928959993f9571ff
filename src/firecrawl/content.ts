// The part of a page that `onlyMainContent`, `includeTags` and `excludeTags` leave.
import { contextOf } from '../content/extract/main/kind.ts';
import { findBroadContent, laterContent } from '../content/extract/main-content.ts';
import { prepare } from '../content/extract/prepare/prepare.ts';
import type { TexSigns } from '../content/extract/prepare/tex-signs.ts';
import { matcher } from '../content/extract/selectors.ts';
import type { ParsedPage } from '../content/html/parsed-page.ts';
import { type Element, findAll, prune } from '../content/html/tree.ts';
import { metadataOf } from '../content/metadata/metadata.ts';
import { readPage } from '../content/page/page.ts';
import type { DocumentOptions } from './translate.ts';

export interface Content {
  elements: Element[];
  texSigns: TexSigns;
}

/** The content of each of the page's parts. What `includeTags` names is kept even if it is navigation. */
export function* contentOf(parsed: ParsedPage, url: string, options: DocumentOptions): Generator<Content> {
  const { includeTags, excludeTags, onlyMainContent } = options;
  const page = readPage(parsed, url);
  let isFirst = true;
  for (const part of parsed.takeParts()) {
    const matching = (tags: string[]): Set<Element> =>
      new Set(tags.length === 0 ? [] : findAll(part.root, matcher(tags.join(', '))));
    const [included, excluded] = [matching(includeTags), matching(excludeTags)];
    prune(part.root, (element) => excluded.has(element) || element === part.head);
    const { texSigns } = prepare(part);
    if (includeTags.length > 0)
      yield { elements: findAll(part.root, (element) => included.has(element), false), texSigns };
    else if (!onlyMainContent) yield { elements: [part.body], texSigns };
    else {
      const hadText = part.body.size > 0;
      const main = isFirst
        ? findBroadContent(part.body, contextOf(parsed, page, metadataOf(page)))
        : laterContent(part.body);
      // A page that is nothing but boilerplate is left as it is.
      if (part.isWhole && hadText && main.size === 0)
        yield* contentOf(parsed, url, { ...options, onlyMainContent: false });
      else yield { elements: [main], texSigns };
    }
    isFirst = false;
  }
}
