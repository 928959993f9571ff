import { type Element, lineOf } from '../../html/tree.ts';
import { namesOf } from '../main/landmarks.ts';

/** Shopify has `template--` in the id of every section. Webflow gives the last to what a condition has ruled out. */
const MESSAGE_NAMES =
  /(?:(?<![a-z])(?:error|success|alert|status|loading|spinner|template)|Error|Success|condition-invisible)(?![a-z]|--\d)/;
const MAX_TEMPLATE_SIZE = 1000;

/** What a script shows when something has happened, or fills in first. */
export const isMessage = (element: Element): boolean =>
  MESSAGE_NAMES.test(`${namesOf(element)} ${element.get('role')}`) ||
  element.has('aria-live') ||
  (element.size < MAX_TEMPLATE_SIZE && lineOf(element).includes('{{'));
