import { globMatcher } from '../content/glob.ts';
import { targetOf } from '../content/url.ts';
import type { Settings } from './options.ts';
import { reason } from './reasons.ts';

/** Gives the reason why a link is not followed, or null when it is. */
export type PatternCheck = (url: string) => string | null;

export function patternCheck({ include, exclude }: Pick<Settings, 'include' | 'exclude'>): PatternCheck {
  if (include.length === 0 && exclude.length === 0) return () => null;
  const isIncluded = globMatcher(include);
  const isExcluded = globMatcher(exclude);
  return (url) => {
    const target = targetOf(url);
    if (isExcluded(target)) return reason('excluded', 'matches an exclude pattern');
    return include.length === 0 || isIncluded(target) ? null : reason('excluded', 'matches no include pattern');
  };
}
