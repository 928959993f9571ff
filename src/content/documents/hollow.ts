/** The ways in which a page can answer with the status 200 and still show nothing of its own. */
export const HOLLOW_KINDS = ['shell', 'maintenance', 'consent', 'empty'] as const;
export type HollowKind = (typeof HOLLOW_KINDS)[number];

/** The site itself says that it is holding the page back. */
export const isNotice = (kind: string | undefined): kind is 'maintenance' | 'consent' =>
  kind === 'maintenance' || kind === 'consent';
