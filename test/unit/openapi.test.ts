import { expect, test } from 'vitest';
import { app } from '../../src/api/app.ts';

test('every route of the app is in the OpenAPI document, with a summary and a tag', async () => {
  const { paths } = await (await app.request('http://localhost/api/openapi.json', {}, {})).json();
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { summary, tags }]) =>
      summary && tags?.length ? [`${method.toUpperCase()} ${path}`] : [],
    ),
  );
  const routes = app.routes
    // What matches every path below some point is middleware, or the answer to an unknown route.
    .filter(({ method, path }) => !(method === 'ALL' && path.endsWith('*')))
    .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, '{$1}')}`);
  expect(routes).toContain('POST /api/crawls');
  expect([...new Set(routes)].filter((route) => !described.includes(route))).toEqual([]);
});
