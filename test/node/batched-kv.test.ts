import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CRAWL_MIGRATIONS } from '../../src/crawl/schema.ts';
import { BatchedStore } from '../../src/platform/batched-kv.ts';
import { migrate } from '../../src/platform/sql.ts';
import { Disk } from '../simulation/fakes/disk.ts';

function newDisk() {
  const disk = new Disk();
  migrate(disk, CRAWL_MIGRATIONS);
  return disk;
}

const entry = fc.record({
  table: fc.constantFrom('origins', 'profiles', 'scope' as const),
  key: fc.constantFrom('a', 'b', 'http://c.example:8080', 'é'),
  value: fc.oneof(
    fc.constant(''),
    fc.json(),
    fc.nat(400_000).map((length) => 'x'.repeat(length)),
  ),
});

test('it gives the latest value of each key, across restarts and once it is full', async () => {
  const transactions = fc.array(fc.tuple(fc.array(entry), fc.boolean()));
  await fc.assert(
    fc.property(transactions, (steps) => {
      const disk = newDisk();
      const model = new Map();
      let notebook = new BatchedStore(disk);
      for (const [entries, restarts] of steps) {
        for (const { table, key, value } of entries) {
          notebook.table(table).set(key, value);
          model.set(table + key, { table, key, value });
        }
        notebook.save();
        if (restarts) notebook = new BatchedStore(disk);
        for (const { table, key, value } of model.values()) {
          expect(notebook.table(table).get(key) === value).toBe(true);
        }
      }
      expect(notebook.table('scope').get('unknown')).toBeUndefined();
      disk.close();
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('the entries of one transaction cost one row', () => {
  const disk = newDisk();
  const before = disk.writes;
  const notebook = new BatchedStore(disk);
  for (let host = 0; host < 200; host++) notebook.table('scope').set(`${host}.example`, '');
  notebook.save();
  expect(disk.writes - before).toBe(1);
});
