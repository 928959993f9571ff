import Bowser from 'bowser';
import { RecentCache } from '../cache.ts';
import type { ReadVisit, Visit } from './visit.ts';

type Agent = Pick<ReadVisit, 'browser' | 'platform'>;

const agents = new RecentCache<string, Agent>(2000);

function readAgent(text: string): Agent {
  if (text.trim() === '') return { browser: '', platform: '' };
  const parser = Bowser.getParser(text, true);
  // The library gives no name for a bare product token, such as curl's.
  const browser = parser.getBrowserName() || (/^([\w.-]+)\/\S+$/.exec(text)?.[1] ?? '');
  return { browser: browser.slice(0, 50), platform: parser.getOSName().slice(0, 50) };
}

/** Adds the names to the visit itself. */
export function readVisit(visit: Visit): ReadVisit {
  let agent = agents.get(visit.agent);
  if (!agent) {
    agent = readAgent(visit.agent);
    agents.set(visit.agent, agent);
  }
  return Object.assign(visit, agent);
}
