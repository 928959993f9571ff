import { DurableObject } from 'cloudflare:workers';
import type { Memos } from '../crawl/memory.ts';
import type { Env } from '../env.ts';

export class Schedule extends DurableObject<Env> {
  recall(_ids: string[]): Memos {
    return {};
  }

  runEnded(_crawl: string): void {}
}
