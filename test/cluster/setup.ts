import type { TestProject } from 'vitest/node';
import { startZookeeper } from '../support/zookeeper.ts';

declare module 'vitest' {
  interface ProvidedContext {
    zkHosts: string;
  }
}

export default async function setup(project: TestProject) {
  const zookeeper = await startZookeeper();
  project.provide('zkHosts', zookeeper.hosts);
  return () => zookeeper.stop();
}
