import { createRoute, z } from '@hono/zod-openapi';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { InputError, Refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { logFailure } from '../log.ts';
import { VERSION } from '../version.ts';
import { changeRoutes } from './change-routes.ts';
import { crawlRoutes } from './crawl-routes.ts';
import { doorRefusal } from './door.ts';
import { exporterRoutes } from './exporter-routes.ts';
import { extractionRoutes } from './extraction-routes.ts';
import { groupRoutes } from './group-routes.ts';
import { shapeFault } from './json-shape.ts';
import { memberRoutes, PACK_PATH } from './member-routes.ts';
import { pageRoutes } from './page-routes.ts';
import { json, newRouter, type Router } from './router.ts';
import { scheduleRoutes } from './schedule-routes.ts';

function errorResponse(status: number, code: string, message: string): Response {
  const headers: Record<string, string> = status === 401 ? { 'www-authenticate': 'Bearer' } : {};
  return Response.json({ error: { code, message } }, { status, headers });
}

function answerError(error: Error): Response {
  if (error instanceof Refusal) return errorResponse(error.status, error.code, error.message);
  if (error instanceof InputError) return errorResponse(400, 'bad_request', error.message);
  if (error instanceof HTTPException && error.status === 415) {
    return errorResponse(415, 'bad_request', 'send the body as JSON, with "Content-Type: application/json"');
  }
  if (error instanceof HTTPException) return errorResponse(error.status, 'bad_request', error.message);
  logFailure('request-failed', error);
  return errorResponse(500, 'internal', `the request failed: ${error.message}`);
}

export const app: Router = newRouter();

app.onError(answerError);
app.notFound((c) => errorResponse(404, 'not_found', `there is no route ${c.req.method} ${c.req.path.slice(0, 200)}`));
app.use((c, next) => {
  const refusal = doorRefusal(c.req.raw, c.env.SKEIN_TOKEN);
  if (refusal) throw refusal;
  return next();
});
const limitBody = bodyLimit({
  maxSize: LIMITS.requestBytes,
  onError: () => errorResponse(413, 'too_large', `a request body may have at most ${LIMITS.requestBytes} bytes`),
});
app.use((c, next) => (PACK_PATH.test(c.req.path) ? next() : limitBody(c, next)));
app.use(async (c, next) => {
  const fault = c.req.raw.body && !PACK_PATH.test(c.req.path) ? shapeFault(await c.req.text()) : null;
  if (fault) throw new InputError(fault);
  return next();
});

app.openapi(
  createRoute({
    method: 'get',
    path: '/api/health',
    tags: ['Service'],
    summary: 'Say whether the service can take a crawl',
    responses: { 200: json(z.object({ status: z.literal('ok'), version: z.string() }), 'It can.') },
  }),
  (c) => c.json({ status: 'ok' as const, version: VERSION }, 200),
);

app.route('/', crawlRoutes);
app.route('/', pageRoutes);
app.route('/', extractionRoutes);
app.route('/', exporterRoutes);
app.route('/', scheduleRoutes);
app.route('/', changeRoutes);
app.route('/', groupRoutes);
app.route('/', memberRoutes);
app.doc31('/api/openapi.json', { openapi: '3.1.0', info: { title: 'Skein', version: VERSION } });
