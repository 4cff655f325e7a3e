import { columns } from './columns.js';
import { churn, dense, dense100k, fresh, noisy, sparse } from './crowds.js';
import { matter } from './matter.js';
import { small, small50 } from './small.js';
import type { Workload } from './workload.js';

export const WORKLOADS: readonly Workload[] = [
  small,
  small50,
  sparse,
  dense,
  dense100k,
  noisy,
  churn,
  columns,
  fresh,
  matter,
];

export function workloadNamed(name: string): Workload {
  const workload = WORKLOADS.find((each: Workload): boolean => each.name === name);
  if (!workload) throw new Error(`There is no workload named ${name}.`);
  return workload;
}
