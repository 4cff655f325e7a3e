import { parseArgs } from 'node:util';
import type { Cell, AnySection } from './section.js';

export const USAGE = `Usage: npm run bench -- [options]

  --quick            One short round, without the slowest peers
  --only a,b         Only these sections, or these rows of the workloads
  --contender a,b    Only these contenders; "tickback" also picks "tickback-proxy" and the like
  --rounds N         Default 3, or 1 with --quick or --cpu-prof
  --cpu-prof         Run each cell under node --cpu-prof, and list its hottest functions
  --docs             Put the figures into docs/performance.md, for each section that ran whole
  --list             List the cells that would run
  --help`;

export interface Options {
  readonly quick: boolean;
  readonly only: readonly string[];
  readonly contenders: readonly string[];
  readonly rounds: number;
  readonly profile: boolean;
  readonly docs: boolean;
  readonly list: boolean;
  readonly help: boolean;
}

export interface Task extends Cell {
  readonly section: AnySection;
}

export function parseOptions(args: string[]): Options {
  const flag = { type: 'boolean', default: false } as const;
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    args,
    options: {
      quick: flag,
      only: text,
      contender: text,
      rounds: text,
      'cpu-prof': flag,
      docs: flag,
      list: flag,
      help: flag,
    },
  });
  const { quick, docs, list, help, 'cpu-prof': profile } = values;
  const rounds = Number(values.rounds ?? (quick || profile ? 1 : 3));
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number from 1 up.');
  const only = values.only?.split(',') ?? [];
  return { quick, only, contenders: values.contender?.split(',') ?? [], rounds, profile, docs, list, help };
}

/** Keeps the jobs that answer to one of `wanted`. A name that picks nothing is a mistake, not an empty table. */
function pick(jobs: Task[], flag: string, wanted: readonly string[], namesOf: (job: Task) => string[]): Task[] {
  const known = new Set(jobs.flatMap(namesOf));
  const unknown = wanted.find((name: string): boolean => !known.has(name));
  if (unknown !== undefined)
    throw new Error(`${flag} "${unknown}" picks nothing. Choose from: ${[...known].join(', ')}.`);
  if (wanted.length === 0) return jobs;
  return jobs.filter((job: Task): boolean => namesOf(job).some((name: string): boolean => wanted.includes(name)));
}

export function chooseJobs(sections: readonly AnySection[], { quick, only, contenders }: Options): Task[] {
  const jobs = sections.flatMap((section): Task[] => section.cells(quick).map((cell): Task => ({ ...cell, section })));
  // A bare row means a row of the first section, so that `--only dense` starts no browser.
  const rowNames = ({ section, row }: Task): string[] => [
    section.name,
    section === sections[0] ? row : `${section.name}/${row}`,
  ];
  const contenderNames = ({ contender }: Task): string[] =>
    contender.startsWith('tickback-') ? [contender, 'tickback'] : [contender];
  return pick(pick(jobs, '--only', only, rowNames), '--contender', contenders, contenderNames);
}
