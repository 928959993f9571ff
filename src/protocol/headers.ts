// Request headers that a user gives.
import { z } from 'zod';
import { LIMITS } from '../platform/limits.ts';

export const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
/** The runtime sets these, and a wrong one would break the reading of bodies. */
const MANAGED_HEADERS =
  /^(host|connection|content-length|transfer-encoding|accept-encoding|upgrade|keep-alive|expect)$/i;

export const headerValue = z.string().regex(HEADER_VALUE, 'must be printable ASCII on one line');

export const headersSchema = z
  .record(z.string(), headerValue)
  .superRefine((given, context) => {
    for (const name of Object.keys(given)) {
      // The name is not echoed when it is malformed: it may be a whole header line, secret and all.
      if (!HEADER_NAME.test(name)) context.addIssue('a header name holds a character that is not allowed');
      else if (MANAGED_HEADERS.test(name)) context.addIssue(`${name} is set by Skein and cannot be given`);
    }
  })
  .refine((given) => Object.keys(given).length <= LIMITS.headers, `at most ${LIMITS.headers} headers`)
  .refine((given) => JSON.stringify(given).length <= LIMITS.headerBytes, `at most ${LIMITS.headerBytes} bytes in all`);
