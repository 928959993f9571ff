// An icon that is written into the page as SVG often has no name. Only its outline says that it is a tick or a cross.
import { type Element, isElement, type Node } from '../../html/tree.ts';

/** The numbers that each outline starts with, apart from zeros. Minifiers change its commands and signs, but not these. */
const STARTS: [sign: string, starts: string[]][] = [
  [
    '✓',
    [
      // Heroicons
      '5 13 4 4 19 7',
      '16.707 5.293 1 1',
      '4.5 12.75 6 6 9',
      '19.916 4.626 0.75',
      '16.704 4.153 0.75',
      '12.416 3.376 0.75',
      // Lucide
      '20 6 9 17 5',
      // Material
      '9 16.17 4.83 12',
      '21 7 9 19',
      '0.41 13.41 6 19',
      '9 20.42 2.79 14.21',
      // Octicons
      '13.78 4.22 0.75',
      '21.03 5.72 0.75',
      // Font Awesome
      '438.6 105.4 12.5',
      '434.8 70.1 14.3',
    ],
  ],
  [
    '✗',
    [
      '6 18 18 6 6 6',
      '4.293 4.293 1 1',
      '5.47 5.47 0.75',
      '6.28 5.22 0.75 0.75 1.06 1.06 8.94',
      '5.28 4.22 0.75',
      '18 6 6 18',
      '19 6.41 17.59 5 12',
      '3.72 3.72 0.75',
      '5.72 5.72 0.75',
      '342.6 150.6 12.5',
      '55.1 73.4 12.5',
    ],
  ],
];
const PREFIXES = STARTS.flatMap(([sign, starts]) => starts.map((start) => ({ sign, prefix: `${start} ` })));
const START_LENGTH = 60;

/** Material's older icons start with an empty frame. */
const isDrawnPath = (node: Node): node is Element =>
  isElement(node) && node.name === 'path' && node.get('fill') !== 'none';

export function signOfShape(icon: Element): string | undefined {
  const outline = icon.children.slice(0, 8).find(isDrawnPath)?.get('d');
  if (!outline) return undefined;
  const numbers = (outline.slice(0, START_LENGTH).match(/\d*\.?\d+/g) ?? []).map(Number).filter(Boolean);
  const start = `${numbers.join(' ')} `;
  return PREFIXES.find(({ prefix }) => start.startsWith(prefix))?.sign;
}
