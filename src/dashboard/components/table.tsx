import type { ComponentChildren, VNode } from 'preact';

/** `main` takes the room that is left, `number` is set right, and `wide` is left out on a phone. */
export type Column<Item> = [title: string, cell: (item: Item) => ComponentChildren, classes?: string];

export function Table<Item>({ columns, items }: { columns: Column<Item>[]; items: Item[] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {columns.map(([title, , classes]) => (
            <th key={title} scope="col" class={classes}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item, index) => (
          <tr key={index}>
            {columns.map(([title, cell, classes]) => (
              <td key={title} class={classes}>
                {cell(item)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
