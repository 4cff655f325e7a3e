import { table, times } from './format.js';

export interface Target {
  readonly name: string;
  /** NaN when a figure that it needs was not measured. */
  readonly measured: number;
  readonly goal: string;
  readonly met: boolean;
  readonly show: (value: number) => string;
}

export function atLeast(name: string, measured: number, goal: number, show: Target['show'] = times): Target {
  return { name, measured, goal: `≥ ${show(goal)}`, met: measured >= goal, show };
}

export function atMost(name: string, measured: number, goal: number, show: Target['show'] = times): Target {
  return { name, measured, goal: `≤ ${show(goal)}`, met: measured <= goal, show };
}

export function reportTargets(all: readonly Target[], listsMet = true): string[] {
  const targets = all.filter(({ measured }: Target): boolean => !Number.isNaN(measured));
  const rows = targets
    .filter(({ met }) => listsMet || !met)
    .map(({ name, measured, goal, met, show }: Target): string[] => [
      name,
      show(measured),
      goal,
      met ? 'met' : '**missed**',
    ]);
  const met = targets.filter((target: Target): boolean => target.met).length;
  const unmeasured = all.length - targets.length;
  const summary = `${met} met, ${targets.length - met} missed, ${unmeasured} not measured in this run.`;
  return [table(['Target', 'Measured', 'Goal', 'Result'], rows), summary];
}
