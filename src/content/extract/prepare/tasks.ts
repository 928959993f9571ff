import { closest, type Element } from '../../html/tree.ts';

const TASK_LIST = /task-?list|checklist/;

/** Whether a checkbox shows the state of a list's item, as opposed to being a form's field. */
export function isTaskBox(box: Element): boolean {
  const item = closest(box, ({ name }) => name !== 'label' && name !== 'p');
  if (box.get('type') !== 'checkbox' || item?.name !== 'li') return false;
  return box.has('disabled') || TASK_LIST.test(`${item.className} ${item.parent?.className}`);
}

export const taskSigns = (isDone: boolean): [text: string, markdown: string] => (isDone ? ['☒', '[x]'] : ['☐', '[ ]']);
