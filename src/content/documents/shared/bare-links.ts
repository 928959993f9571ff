const ADDRESS = /\bhttps?:\/\/[^\s<>"`|\\^{}\u3000-\u303f\uff00-\uff65\u2018-\u201f]{1,8200}/gi;
/** Typesetters turn a hyphen into these. */
const HYPHENS = /[\u00ad\u2010\u2011\u2212]/g;
/** Chinese, Japanese and Korean go on with no space: after a Latin letter or a port, or with a particle. A path may have such letters too. */
const SENTENCE_GOES_ON =
  /(?:(?<=[a-z]|:\d{2,5})[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hangul}]|(?<=\d)[にではが]|(?<=[ -~])(?:を|に[あ\p{sc=Han}]|から|です)).*/iu;
/** As in "https://www. example.com", where a line's end has cut the host. */
const CUT_HOST = /^\w+:\/\/(?:[^./]+\.|www)$/;
const CLOSING = `.,;:!?'*_~`;

/** Without the punctuation of the sentence around it. A bracket stays if the address opened it. */
function trimmed(address: string): string {
  let depth = 0;
  let end = 0;
  for (; end < address.length; end++) {
    if ('(['.includes(address[end] as string)) depth++;
    else if (')]'.includes(address[end] as string) && --depth < 0) break;
  }
  while (CLOSING.includes(address[end - 1] as string)) end--;
  return address.slice(0, end);
}

/** The addresses that are written out in a text. */
export function* bareLinks(text: string): Generator<string> {
  for (const [address] of text.matchAll(ADDRESS))
    if (!CUT_HOST.test(address)) yield trimmed(address.replace(SENTENCE_GOES_ON, '').replace(HYPHENS, '-'));
}
