import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ServerCoordinator, ZookeeperCoordinator } from '../../src/node/index.ts';
import { until } from '../support/api.ts';
import { page, serve } from '../support/site.ts';
import { eventually, onBoth } from './group.ts';

const EXAMPLE = join(import.meta.dirname, '../../examples/custom-crawler.ts');

onBoth((test) => {
  test("the example's backup finishes the work of a runner that is killed", async ({ group }) => {
    const { server, zkHosts } = group.address;
    const options = { ...group.address, group: 'titles' };
    const records = server ? new ServerCoordinator(options) : new ZookeeperCoordinator(options);
    const site = await serve({
      '/a': page('A'),
      '/b': ({ nth }) => (nth === 1 ? new Promise(() => {}) : page('B')),
      '/c': page('C'),
    });
    group.defer(() => Promise.all([site.close(), records.close()]));
    let output = '';
    const start = (name, ...urls) => {
      const child = spawn(process.execPath, ['--conditions=skein-source', EXAMPLE, server ?? zkHosts, name, ...urls]);
      child.stdout.on('data', (text) => (output += text));
      group.defer(() => child.kill('SIGKILL'));
      return child;
    };
    const urls = ['/a', '/b', '/missing', '/c'].map((path) => site.url + path);
    const [runner, backup] = [start('owl_1', ...urls), start('owl_2')];
    await until('the fetch that hangs', () => site.hits('/b').length > 0);
    runner.kill('SIGKILL');

    const pages = [
      { url: urls[0], title: 'A' },
      { url: urls[1], title: 'B' },
      { url: urls[3], title: 'C' },
    ];
    const results = async () =>
      (await records.task('owl_2')).result_detail.map((each) => each.response ?? each.error_msg);
    await eventually(results, [pages[0], pages[1], 'HTTP 404', pages[2]]);
    backup.kill('SIGTERM');
    expect(await once(backup, 'close')).toEqual([0, null]);
    expect(output).toBe(pages.map((each) => `${JSON.stringify(each)}\n`).join(''));
    expect(await records.groupState()).toMatchObject({ current_crawler: [], fail_runner: ['owl_1'] });
  });
});
