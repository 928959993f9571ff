/** What every crawler is asked to do. */
export interface Job {
  url: string;
  concurrency: number;
  /** An empty folder for the crawler's output, and for nothing else. */
  outDir: string;
}

export interface Crawler {
  name: string;
  /** How it is set up, for the report. */
  setup: string;
  /** Installs what is missing, or throws an error that says what to install. */
  prepare?(): void;
  command(job: Job): string[];
  /** The address or file name of each page in the output. */
  pages(job: Job): Promise<string[]>;
}

export interface Site {
  url: string;
  /** When the first request since the last call of this function arrived. */
  takeFirstRequestMs(): Promise<number>;
  stop(): Promise<void>;
}

export interface Scenario {
  /** The word that picks it on the command line. */
  name: string;
  title: string;
  pages: number;
  concurrency: number;
  /** Each peer, with the least multiple of its rate that Skein should reach. */
  peers: { crawler: Crawler; target?: number }[];
  serve(workDir: string): Promise<Site>;
}

export interface Finding {
  text: string;
  isOnTarget: boolean;
}

export interface Benchmark {
  /** The word that picks it on the command line. */
  name: string;
  /** How its figures are taken. Printed once, at the end. */
  method: string;
  run(runs: number): Promise<Finding>;
}
