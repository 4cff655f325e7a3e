// Runs the model of loading: node scripts/run.js THIS_FILE MODE SIZE FIRST_SEED RUNS [FOLDER]
// The mode `here` records and loads in this process. `record` writes the runs to the folder, and `load` checks them.
// It prints a line for each seed that fails. Set TICKBACK_VERBOSE=1 to see the states that differ.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkLoad, recordRun, type Size } from './check.js';

const [mode, size, firstSeed, runs, folder] = process.argv.slice(2);

function runSeed(seed: number): void {
  const path = (extension: string): string => join(folder, `${size}-${seed}.${extension}`);
  if (mode === 'load') return checkLoad(JSON.parse(readFileSync(path('json'), 'utf8')), readFileSync(path('tickback')));
  const { game, run, bytes } = recordRun(seed, size as Size);
  if (mode === 'here') return checkLoad(run, bytes, game);
  writeFileSync(path('json'), JSON.stringify(run));
  writeFileSync(path('tickback'), bytes);
}

let passed = 0;
for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(runs); seed++) {
  try {
    runSeed(seed);
    passed++;
  } catch (error) {
    console.log(`Seed ${seed}: ${(error as Error).stack}`);
    process.exitCode = 1;
  }
}
console.log(`${passed} of ${runs} passed`);
