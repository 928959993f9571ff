// The links by which a blog files a post under its tags and categories.

/** Deeper in a path, the word means something else, such as a release. */
const TAG_PATH =
  /^(?:https?:\/\/[^/]+\/|\/|(?:\.\.?\/)+)?(?:[^/]+\/)?(?:tags?|categor(?:y|ies)|kategorien?|schlagwort|label)\/[^/?#]/i;

export const isTagLink = ({ href, rel }: { href: string; rel: string }): boolean =>
  /\btag\b/.test(rel) || TAG_PATH.test(href);
