import type { Catalog } from './crawl/catalog-object.ts';
import type { Crawl } from './crawl/crawl-object.ts';
import type { Offer } from './crawl/protocol.ts';
import type { GroupState } from './group/group-object.ts';
import type { Hosts } from './hosts/hosts-object.ts';
import type { BatchMessage, LinkBatch } from './links/batch-object.ts';
import type { LinkCounter } from './links/counter-object.ts';
import type { LinkSettings } from './links/settings.ts';
import type { LinkShard } from './links/shard-object.ts';
import type { VisitMessage } from './links/visit.ts';
import type { Rates } from './rates/rates-object.ts';
import type { RateSettings } from './rates/settings.ts';
import type { RedisSettings } from './redis/connection.ts';
import type { EdgeMember } from './runner/edge-member.ts';
import type { Schedule } from './schedules/schedule-object.ts';
import type { Timetable } from './schedules/timetable-object.ts';

export interface Env extends RedisSettings, RateSettings, LinkSettings {
  RATES: DurableObjectNamespace<Rates>;
  CRAWLS: DurableObjectNamespace<Crawl>;
  CATALOG: DurableObjectNamespace<Catalog>;
  HOSTS: DurableObjectNamespace<Hosts>;
  GROUPS: DurableObjectNamespace<GroupState>;
  MEMBERS: DurableObjectNamespace<EdgeMember>;
  SCHEDULES: DurableObjectNamespace<Schedule>;
  TIMETABLE: DurableObjectNamespace<Timetable>;
  SKEIN_ALLOW_PRIVATE?: string | boolean;
  PACKS: R2Bucket;
  LIST_QUEUE: Queue<Offer>;
  PAGE_QUEUE: Queue<Offer>;
  LINKS: DurableObjectNamespace<LinkShard>;
  LINK_COUNTER: DurableObjectNamespace<LinkCounter>;
  LINK_BATCHES: DurableObjectNamespace<LinkBatch>;
  LINK_QUEUE: Queue<BatchMessage>;
  VISIT_QUEUE: Queue<VisitMessage>;
  SKEIN_TOKEN?: string;
}
