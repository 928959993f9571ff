// Vitest passes when one project finds no file, as long as another does. This fails, for any project in the config.
import { createVitest } from 'vitest/node';

const vitest = await createVitest('test', { watch: false });
const files = await vitest.globTestSpecifications();
for (const project of vitest.projects) {
  if (files.some((file) => file.project === project)) continue;
  console.error(`The ${project.name} suite has no tests`);
  process.exitCode = 1;
}
await vitest.close();
