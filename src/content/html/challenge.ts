// Tells a bot challenge from a page with content.
import { bufferOf } from './charset.ts';
import { outlineOf } from './outline.ts';

/** A page with more links than this, or more characters of text, has something of its own. */
const MAX_LINKS = 5;
const MAX_TEXT = 1500;
const MAX_BYTES = 1_000_000;

const CHALLENGE_MARKS =
  /_cf_chl_opt|cf-browser-verification|challenge-platform\/[\w/]{0,12}orchestrate|captcha-delivery\.com|_Incapsula_Resource\?[A-Z]*UDNSAI|px-captcha|awsWafCookieDomainList|anubis_challenge|sucuri_cloudproxy_js|\/sgcaptcha\/|ddos-guard\/js-challenge/;
const CHALLENGE_WORDS =
  /\b(?:just a moment(?:\.\.\.|\xe2\x80\xa6)|checking (?:if the site connection|your browser)|attention required! \||verif(?:y|ying)(?: that)? you are (?:a )?(?:human|not a)|are you a (?:robot|human)|making sure you.{1,6}re not a bot|your request is being verified|pardon our interruption|enable javascript and cookies to continue)/i;

/** `links` is how many the page has, which spares most pages a second look. */
export function isChallenge(body: Uint8Array, links = 0): boolean {
  if (links > MAX_LINKS || body.length > MAX_BYTES) return false;
  const raw = bufferOf(body).toString('latin1');
  if (!/<(?:script|form|iframe)/i.test(raw)) return false;
  const { content, furniture, asides } = outlineOf(raw, MAX_TEXT);
  const text = content + furniture;
  if (text.length > MAX_TEXT) return false;
  return CHALLENGE_MARKS.test(raw) || CHALLENGE_WORDS.test(`${asides} ${text.slice(0, 200)}`);
}

/** Challenges that say so in a header. */
export function isChallengeHeader(headers: Pick<Headers, 'get' | 'has'>): boolean {
  return (
    headers.get('cf-mitigated') === 'challenge' ||
    /^(?:challenge|captcha)$/.test(headers.get('x-amzn-waf-action') ?? '')
  );
}
