// The captions of a story's pictures that no tag or class names.
import { type Element, isElement, lineOf, named } from '../../html/tree.ts';
import { blocksIn, elementsOf, holdsSentence, linksIn, SENTENCE_END } from '../main/landmarks.ts';
import { isSponsored, linksToSite } from '../main/link-targets.ts';
import { keepOnly } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { ADMONITION, CAPTION, PANEL } from '../prepare/labels.ts';
import { DATA, MAX_CAPTION_SIZE, MAX_FIGURE_SIZE, NUMBERED, TEXT_BLOCK } from './story-blocks.ts';
import type { StoryText } from './story-text.ts';

/** The layouts of WordPress, TYPO3, Drupal and Shopify that put a picture beside the text itself. */
const TEXT_WITH_PICTURE =
  /block-(?:cover|columns)|(?:media|image)[-_]+(?:(?:with|and)[-_])?text(?![a-z])|(?<![a-z])text[-_]*(?:(?:with|and)[-_])?(?:pic|media|image)/i;
/** Its picture is its writer's. */
const EMBEDDED_POST = /(?:^|\s)react-tweet/;

/** Some editors write a paragraph as a `div`, and Blogger's leaves the text that follows a picture in the picture's box. */
function isParagraphWithPicture(box: Element): boolean {
  const texts = box.children.flatMap((child) => (isElement(child) ? [] : child.trim() || []));
  if (box.className === 'separator') return box.prose > 0 && texts.length > 0;
  return box.className === '' && texts.some((text) => SENTENCE_END.test(text));
}

/** A numbered step is no caption, and nor is a plain sentence or list beside a `figure`, which would hold its own. */
function isTextBesidePicture(box: Element, text: StoryText): boolean {
  if (blocksIn(box, (line) => line.prose > 0 && text.isDivParagraph(line)).length > 0) return true;
  if (NUMBERED.test(lineOf(box)) && holdsSentence(box)) return true;
  const children = elementsOf(box);
  const [inner] = children;
  if (children.length === 1 && inner?.className.includes('inner-container')) return isTextBesidePicture(inner, text);
  const sentence = children.find((child) => text.isSentence(child));
  if (children.some(({ name }) => name === 'figure')) return sentence !== undefined || children.some(isPlainList);
  return sentence !== undefined && NUMBERED.test(lineOf(sentence));
}

const isPlainList = ({ name, className, size, linked }: Element): boolean =>
  /^[uo]l$/.test(name) && /^(?:wp-block-list|$)/.test(className) && linked * 2 < size;

/** A source that is shown as one link, with its title and its picture. */
export function isPreviewOfLink(figure: Element, site: string): boolean {
  const [link] = linksIn(figure);
  if (link?.size !== figure.size || !(link.holds & Holds.BLOCK)) return false;
  return !linksToSite(link, site) && !isSponsored(link);
}

/** The few words beside a picture. The picture stays. */
export function dropCaptions(region: Element, story: Set<Element>, site: string, text: StoryText): void {
  const isPicture = (element: Element): boolean => {
    const { name, holds, size, labels, parent } = element;
    if (story.has(element) || !(holds & (Holds.IMAGE | Holds.PLAYER)) || holds & (DATA | Holds.QUOTE)) return false;
    if (name === 'figure' || labels & CAPTION) return size < MAX_FIGURE_SIZE && !isPreviewOfLink(element, site);
    const isBox = !TEXT_BLOCK.test(name) && !(holds & Holds.HEADING) && !(labels & (ADMONITION | PANEL));
    return (
      isBox &&
      size < MAX_CAPTION_SIZE &&
      parent !== null &&
      story.has(parent) &&
      !TEXT_WITH_PICTURE.test(element.className) &&
      !EMBEDDED_POST.test(element.className) &&
      !isParagraphWithPicture(element) &&
      !isTextBesidePicture(element, text)
    );
  };
  for (const picture of blocksIn(region, isPicture)) if (picture.size > 0) keepOnly(picture, named(picture, 'img'));
}
