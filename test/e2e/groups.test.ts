import { expect, inject, test } from 'vitest';
import { Api, until } from '../support/api.ts';
import { page, serve, text } from '../support/site.ts';

const api = new Api(inject('serverUrl'));

test('a group is made, listed, resized and deleted', async () => {
  expect(await api.post('/groups', { name: 'sized', runners: 2, backups: 1 })).toMatchObject({
    total_crawler: 3,
    current_runner: ['edge_1', 'edge_2'],
    current_backup: ['edge_3'],
    standby_id: '3',
  });
  expect(await api.status('POST', '/groups', { name: 'sized', runners: 3 })).toBe(409);
  expect((await api.list('/groups')).map(({ name }) => name)).toEqual(expect.arrayContaining(['default', 'sized']));

  const resize = async (sizes) => (await api.ok('PATCH', '/groups/sized', sizes)).json();
  expect(await resize({ runners: 3 })).toMatchObject({
    current_runner: ['edge_1', 'edge_2', 'edge_3'],
    standby_id: '4',
  });
  expect(await resize({ runners: 1, backups: 0 })).toMatchObject({ current_crawler: ['edge_1'], fail_crawler: [] });
  expect((await api.list('/groups/sized/events')).map(({ type }) => type)).toEqual(
    expect.arrayContaining(['elected', 'promoted', 'resized', 'retired']),
  );

  const id = await api.start({
    urls: [{ url: (await serve()).url, availableAt: '2100-01-01T00:00:00Z' }],
    group: 'sized',
  });
  await until('the group to refuse', async () => (await api.read(id)).waiting);
  expect(await api.status('DELETE', '/groups/sized')).toBe(409);
  await api.post(`/crawls/${id}/cancel`);
  await until('the group to go', async () => (await api.status('DELETE', '/groups/sized')) === 204);
  expect(await api.status('GET', '/groups/sized')).toBe(404);
  expect(await api.status('DELETE', '/groups/default')).toBe(409);
});

test("an edge member crawls the items of its Task, under robots.txt, and their headers don't come back", async () => {
  const site = await serve({ '/robots.txt': text('User-agent: *\nDisallow: /closed'), '/a': page('A') });
  await api.post('/groups', { name: 'errands', runners: 1, backups: 0 });
  const path = '/groups/errands/members/edge_1/task';
  const running_content = [
    { task_id: 0, url: `${site.url}/a`, header: { 'x-key': 'hush' } },
    { task_id: 1, url: `${site.url}/closed` },
  ];
  expect(JSON.stringify(await api.post(path, { running_content }))).not.toContain('hush');
  const task = await until('the items to be done', async () => {
    const now = await api.get(path);
    return now.running_status === 'done' && now;
  });
  expect(task.result_detail).toMatchObject([
    { task_id: 0, state: 'done', response: page('A') },
    { task_id: 1, state: 'error', error_msg: expect.stringContaining('robots') },
  ]);
  expect(site.log.map(({ path }) => path)).toEqual(['/robots.txt', '/a']);
  expect(site.hits('/a')[0].headers['x-key']).toBe('hush');
});
