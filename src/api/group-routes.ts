import { createRoute, z } from '@hono/zod-openapi';
import { nameSchema } from '../crawl/options.ts';
import { Refusal } from '../errors.ts';
import { withRetries } from '../retry.ts';
import { ERRORS, json, newRouter, type Router } from './router.ts';

export const groupRoutes: Router = newRouter();

groupRoutes.openapi(
  createRoute({
    method: 'get',
    path: '/api/groups/{name}',
    tags: ['Groups'],
    summary: 'Show a group',
    request: { params: z.object({ name: nameSchema }) },
    responses: { 200: json(z.looseObject({}), 'The group.'), ...ERRORS },
  }),
  async (c) => {
    const { name } = c.req.valid('param');
    const group = await withRetries(async () => c.env.GROUPS.getByName(name).view());
    if (group === null) throw new Refusal(404, 'not_found', `there is no group "${name}"`);
    return c.json({ ...group }, 200);
  },
);
