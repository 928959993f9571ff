// What the commands share that act on a running server.
import { InputError } from '../../errors.ts';
import type { Arguments, Flag } from './flags.ts';

export const DEFAULT_SERVER = 'http://127.0.0.1:8787';

export const COMMON_FLAGS: Flag[] = [
  {
    name: 'server',
    value: 'URL',
    description: `The Skein server, with its token in SKEIN_TOKEN. Default: SKEIN_SERVER, or ${DEFAULT_SERVER}.`,
  },
  { name: 'json', description: 'Print JSON, one value to a line.' },
];

/** The action of that name. Throws if there is none, or if it has no use for one of the flags. */
export function pickAction<Action extends { flags?: Flag[] }>(
  actions: Record<string, Action>,
  name: string,
  values: Arguments['values'],
): Action {
  const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
  if (!action) {
    const fault = name ? `unknown action "${name}"` : 'give an action';
    throw new InputError(`${fault}. The actions are: ${Object.keys(actions).join(', ')}.`);
  }
  const own = [...COMMON_FLAGS, ...(action.flags ?? [])];
  const stray = [...values.keys()].find((given) => !own.some((flag) => flag.name === given));
  if (stray) throw new InputError(`--${stray} has no use with ${name}`);
  return action;
}
