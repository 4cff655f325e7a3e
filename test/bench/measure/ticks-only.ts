import { contenderNamed } from '../contenders/index.js';
import { workloadNamed } from '../workloads/index.js';
import { Driver, type TickTimes } from './driver.js';
import { effortFor } from './effort.js';
import { checkRestores } from './restores.js';

/** Times a tick and checks restores. It uses nothing of Node's, so it runs in a page too. */
export function measureTicks(workloadName: string, contenderName: string, quick: boolean): TickTimes {
  const workload = workloadNamed(workloadName);
  const contender = contenderNamed(contenderName);
  const effort = effortFor(workload, contender, quick);
  const driver = new Driver(contender.start(workload));
  driver.sample(effort.warmUp);
  const times = driver.time(effort.ticks, workload.batch);
  checkRestores(driver, workload, effort.checks);
  return times;
}
