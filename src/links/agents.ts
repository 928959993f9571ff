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

export function readVisit({
  at,
  code,
  born,
  host,
  ip,
  country,
  region,
  city,
  agent: text,
  referrer,
}: Visit): ReadVisit {
  let agent = agents.get(text);
  if (!agent) {
    agent = readAgent(text);
    agents.set(text, agent);
  }
  // Spelled out, since spreading is slow and this runs for every visit.
  return {
    at,
    code,
    born,
    host,
    ip,
    country,
    region,
    city,
    referrer,
    browser: agent.browser,
    platform: agent.platform,
  };
}
