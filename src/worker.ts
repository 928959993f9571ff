import { app } from './api/app.ts';
import type { Offer } from './crawl/protocol.ts';
import { consumeDeadLetters, consumeOffers } from './crawl/queues.ts';
import type { Env } from './env.ts';
import { tickSchedules } from './schedules/service.ts';

export { Catalog } from './crawl/catalog-object.ts';
export { Crawl } from './crawl/crawl-object.ts';
export { GroupState } from './group/group-object.ts';
export { Hosts } from './hosts/hosts-object.ts';
export { Rates } from './rates/rates-object.ts';
export { EdgeMember } from './runner/edge-member.ts';
export { Schedule } from './schedules/schedule-object.ts';
export { Timetable } from './schedules/timetable-object.ts';

export default {
  fetch: app.fetch,
  queue: (batch, env) => (batch.queue.endsWith('-dead') ? consumeDeadLetters(batch) : consumeOffers(batch, env)),
  scheduled: (event, env) => tickSchedules(env, event.scheduledTime),
} satisfies ExportedHandler<Env, Offer>;
