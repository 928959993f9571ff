// Text that asks the reader to sign up, give, buy or agree.
import { type Element, findFirst, lineOf } from '../../html/tree.ts';
import { isHeading, isSentence, linksIn } from './landmarks.ts';
import { linksToSite } from './link-targets.ts';

const REQUEST =
  /newsletter|subscri|sign up|log ?in to (?:continue reading|read on|comment)|follow us|abonn|suscr[ií]b|(?<!without )your consent|(?<!ohne )(?:ihre|deine) einwillig|donat(?:e|ion)|\bspende/i;
const LOG_IN = /\blog ?in\b/i;
const BROWSER_MATTER = /cookies|javascript|consent|einwillig/i;
/** Cookies may as well be baked, and JavaScript be taught, unless such a word goes with them. */
const OF_SETTINGS =
  /disabl|turn on|einschalt|requir|benötig|accept|akzept|acept|allow|erlaub|zustimm|enable|aktivier|activ|setting|einstellung|preferen|polic|priva|datenschutz|browser|site\b|seite|sitio|third.party|drittanbieter|content|inhalt/i;
/** A story may be about subscribers or cookies too, but it does not speak to the reader, for the site or of the page. */
const TO_READER =
  /(?<!\p{L})(?:we|us|our|your?|here|now|please|subscribe|sign up|donate|log in|wir|uns|unser\p{L}*|sie|ihre?n?|du|dich|deine?n?|hier|jetzt|nous|notre|nos|vous|nuestr[oa]s?|aquí|tus?|suscríb\p{L}+|abonnier\p{L}+|newsletters?|enable|javascript (?:ist?|mus[st])|(?:this|dieser?|questo|este|ce) (?:article|artikel|content|inhalt|video|(?:web)?se?it[eo]|sitio))(?!\p{L})/iu;
/** "We raised £400 in donations" tells what the writer did. */
const OWN_PAST = /\bwe (?:[a-z]+(?<!e)ed|paid|had|were|got|bought|took)\b/gi;
export const ADVERT_NOTICE =
  /^\P{L}*(?:advert(?:isement|ising)?|sponsored|anzeige|werbung|publicit[éà]|publicidade?|pubblicità|reklama|annonse?|реклама|iklan|广告|広告|(?:story|article) continues below.*)\P{L}*$/iu;
const MAX_REQUEST_SIZE = 800;

export const speaksToReader = (element: Element): boolean => TO_READER.test(lineOf(element));

function headingOf(box: Element): string {
  const heading = findFirst(box, isHeading);
  return heading ? lineOf(heading) : '';
}

export const isAdvert = (box: Element): boolean => ADVERT_NOTICE.test(headingOf(box));

export function isHeadedAsAppeal(box: Element): boolean {
  const heading = headingOf(box);
  return ADVERT_NOTICE.test(heading) || TO_READER.test(heading);
}

/** Where its links lead away from `site`, "log in" is a step of an instruction. */
export function isRequest(element: Element, site?: string): boolean {
  if (element.size >= MAX_REQUEST_SIZE) return false;
  const linksToRequest = (): boolean => linksIn(element).some((link) => REQUEST.test(lineOf(link)));
  const text = lineOf(element).replace(OWN_PAST, (words) => (linksToRequest() ? words : ''));
  const asksToLogIn = LOG_IN.test(text) && (site === undefined || linksToSite(element, site));
  const asks = asksToLogIn || REQUEST.test(text) || (BROWSER_MATTER.test(text) && OF_SETTINGS.test(text));
  return asks && (TO_READER.test(text) || (element.prose === 0 && !isSentence(element)));
}
