// What an element's tag, role, classes and id say that it is. The words are common ones, or those of widely used
// generators and libraries. None is a site's own.
import { names } from '../../html/tags.ts';

/** Never part of the text. */
export const UNREAD = 1 << 0;
export const HIDDEN = 1 << 1;
/** A tab's panel or a collapsed section, which is content even while it is hidden. */
export const PANEL = 1 << 2;
export const CODE_BLOCK = 1 << 3;
export const SIGNATURE = 1 << 4;
export const MATH = 1 << 5;
export const ADMONITION = 1 << 6;
export const MAIN = 1 << 7;
/** The body of a story or of a post. */
export const BODY = 1 << 8;
export const NAVIGATION = 1 << 9;
export const HEADER = 1 << 10;
export const FOOTER = 1 << 11;
export const SIDEBAR = 1 << 12;
export const CONSENT = 1 << 13;
export const DIALOG = 1 << 14;
export const CONTROL = 1 << 15;
export const SHARING = 1 << 16;
export const RELATED = 1 << 17;
export const ADVERT = 1 << 18;
export const SIGN_UP = 1 << 19;
export const COMMENTS = 1 << 20;
/** Bylines, dates and tags. */
export const DETAILS = 1 << 21;
export const CAPTION = 1 << 22;
export const FILTERS = 1 << 23;
export const REVIEWS = 1 << 24;
export const TOOLTIP = 1 << 25;
export const PERMALINK = 1 << 26;
/** The tag or role says what the other bits say, which is surer than a word in a class. */
export const STATED = 1 << 27;
/** Content by evidence that outweighs its names and its place. `certain/mark.ts` sets it. */
export const CERTAIN = 1 << 28;

/** The labels that say how an element is written, and not whether it is content. */
export const OF_WRITING = UNREAD | PERMALINK | CODE_BLOCK | SIGNATURE | ADMONITION | MATH;

function tableOf(...entries: [label: number, words: string][]): ReadonlyMap<string, number> {
  const table = new Map<string, number>();
  for (const [label, words] of entries)
    for (const word of names(words)) table.set(word, (table.get(word) ?? 0) | label);
  return table;
}

export const BY_TAG = tableOf(
  [
    UNREAD,
    'iframe object embed canvas audio video select textarea datalist link meta title rp rt noembed noframes map',
  ],
  [CODE_BLOCK, 'pre xmp listing plaintext'],
  [MATH, 'math mjx-container math-renderer'],
  [MAIN | STATED, 'main'],
  [NAVIGATION | STATED, 'nav search'],
  [HEADER | STATED, 'header'],
  [FOOTER | STATED, 'footer'],
  [SIDEBAR | STATED, 'aside'],
  [DIALOG | STATED, 'dialog'],
  [CONTROL | STATED, 'button'],
  [CAPTION | STATED, 'figcaption'],
);

export const BY_ROLE = tableOf(
  [MAIN | STATED, 'main'],
  [NAVIGATION | STATED, 'navigation menu menubar search toolbar'],
  [HEADER | STATED, 'banner'],
  [FOOTER | STATED, 'contentinfo'],
  [SIDEBAR | STATED, 'complementary'],
  [DIALOG | STATED, 'dialog alertdialog'],
  [CONTROL, 'button listbox'],
  [TOOLTIP, 'tooltip'],
  [PANEL, 'tabpanel'],
);

/** By a whole class. */
export const BY_CLASS = tableOf(
  [
    HIDDEN,
    `sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only show-for-sr element-invisible hidden
    govuk-visually-hidden nhsuk-u-visually-hidden usa-sr-only d-none tw-hidden w-condition-invisible onlyprint
    rp-llms-hint`,
  ],
  [ADVERT, 'no-print noprint d-print-none hidden-print print:hidden'],
  [PANEL, 'tab-pane tabcontent tabbed-block tab-panel tabpanel w-tab-pane v-window-item collapse panel-collapse'],
  [SIGNATURE, 'sig code-header member-signature type-signature memproto tsd-signature structfield functionheader'],
  [MATH, 'math katex katex-display mwe-math-element arithmatex formulainl formuladsp latex tex math-container reqn'],
  [
    UNREAD,
    `mathjax_preview mw-editsection mw-jump-link printfooter viewcode-link srclink hideme out-of-band ttc
    method-click-advice codemirror-measure odometer-digit-spacer ltx_tag_note line-coverage clipboard-copy-txt
    sphx-glr-thumbnail-title`,
  ],
  [
    ADMONITION,
    `admonition admonitionblock theme-admonition callout custom-block markdown-alert notecard note tip warning caution
    important danger attention bd-callout bs-callout kg-callout-card nextra-callout notion-callout rp-callout`,
  ],
  [
    PERMALINK,
    'headerlink header-anchor hash-link anchor anchorjs-link anchor-link permalink id_link selflink doc-anchor',
  ],
  [CONSENT, 'cc-window cc-banner fc-consent-root'],
);

/** By a word within a class or an id, or by two that follow each other. */
export const BY_WORD = tableOf(
  [PANEL, 'accordion collapsible faq faqs answer spoiler expandable toggle'],
  [
    BODY,
    `articlebody articlecontent articletext entrycontent entrybody postcontent postbody posttext storybody storycontent
    storytext blogcontent contentbody bodytext bodycontent richtext`,
  ],
  [
    NAVIGATION,
    `nav navs navigation navbar navheader navfooter topnav subnav sidenav mainnav navlinks menu menus megamenu submenu
    mainmenu menubar breadcrumb breadcrumbs crumbs pagination pager paging pagenav prevnext nextprev skip skiplink toolbar backtotop`,
  ],
  [HEADER, 'header masthead topbar announcement'],
  [FOOTER, 'footer colophon copyright'],
  [SIDEBAR, 'sidebar sidebars aside rail sphinxsidebar widgetarea factbox'],
  [
    CONSENT,
    'cookie cookies consent gdpr onetrust otpc otsdk cookiebot cookiebanner cookieconsent cmplz didomi cky ccpa',
  ],
  [DIALOG, 'modal popup dialog drawer lightbox offcanvas flyout minicart toast'],
  [CONTROL, 'btn button buttons dropdown'],
  [SHARING, 'share shares sharing social socials sharedaddy addtoany addthis follow whatsapp'],
  [
    RELATED,
    `related relatedposts recommended recommendation recommendations recommend recirc recirculation popular trending
    mostread readnext readmore readalso morestories upsell upsells crosssell similar recentlyviewed
    recentposts latestposts outbrain taboola`,
  ],
  [ADVERT, 'ad ads advert adverts advertisement advertising adsbygoogle sponsor sponsored promo nocontent noscript'],
  [SIGN_UP, 'newsletter subscribe subscription signup optin cta login donate donation'],
  [COMMENTS, 'comment comments commentlist disqus respond kommentare'],
  [
    DETAILS,
    `byline author authors writer bio date dateline timestamp published posted updated meta postinfo postmeta
    postmetadata tags disclaimer`,
  ],
  [CAPTION, 'caption captions credit credits copyright'],
  [FILTERS, 'filter filters facet facets refinement refinements sort sorting sortby'],
  [REVIEWS, 'review reviews yotpo jdgm okendo'],
  [TOOLTIP, 'tooltip popover rollover hovercard'],
);
