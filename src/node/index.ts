// What `import … from 'skein-crawler'` gives.
export type { CrawlInput } from '../crawl/options.ts';
export type { Claimant } from '../crawl/protocol.ts';
export type { CrawlView, PageRecord, TaskView } from '../crawl/views.ts';
export { InputError } from '../errors.ts';
export type { Assignment } from '../group/assignments.ts';
export type { Application, Candidate, Standing } from '../group/protocol.ts';
export type {
  GroupStateRecord,
  HeartbeatRecord,
  ItemResult,
  NodeStateRecord,
  Role,
  TaskItem,
  TaskRecord,
} from '../group/records.ts';
export type { Pace } from '../group/roster.ts';
export type { GroupEvent, GroupView, MemberView } from '../group/views.ts';
export type { BatchResult, LinkChange, LinkStats, LinkView, NewLink } from '../links/views.ts';
export type { Change, ScheduleView, Source } from '../schedules/views.ts';
export { ApiError, Client, type ExportFormat, type GroupSizes } from './client.ts';
export { ClusterCrawler } from './library/cluster-crawler.ts';
export type { CrawlComponents, ItemContext } from './library/components.ts';
export { jsonConverter, type RecordConverter } from './library/converter.ts';
export { type Coordinator, CoordinatorError, type CoordinatorFault, type GroupRecords } from './library/coordinator.ts';
export type { Dispatcher, Loop } from './library/dispatcher.ts';
export { type ElectionResult, type ElectionStrategy, smallerElection } from './library/election.ts';
export type { Register } from './library/enrolment.ts';
export {
  CrawlerHasLeftError,
  CrawlerIsDeadError,
  NotImplementedError,
  TimeoutError,
  ValueError,
} from './library/errors.ts';
export { type CrawlerAttribute, type Identity, serialAttribute } from './library/naming.ts';
export type { CrawlerOptions, LoopOptions, RunOptions, WaitOptions } from './library/options.ts';
export { ServerCoordinator } from './library/server-coordinator.ts';
export { ZookeeperCoordinator } from './library/zookeeper/coordinator.ts';
export { LinkClient } from './link-client.ts';
export type { NewSchedule, ScheduleChange, ScheduleClient } from './schedule-client.ts';
