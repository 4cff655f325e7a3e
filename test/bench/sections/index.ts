import type { AnySection } from '../runner/section.js';
import { adapters } from './adapters.js';
import { budgets } from './budgets.js';
import { bundles } from './bundles.js';
import { chromium } from './chromium.js';
import { consoleCosts } from './console.js';
import { exploring } from './explore.js';
import { files } from './files.js';
import { games } from './games.js';
import { idle } from './idle.js';
import { kernels } from './kernels.js';
import { loops } from './loops.js';
import { panel } from './panel.js';
import { pictures } from './pictures.js';
import { recorder } from './recorder.js';
import { renderers } from './renderers.js';
import { rewriting } from './rewriting.js';
import { seeking } from './seeking.js';
import { server } from './server.js';
import { shapes } from './shapes.js';
import { startUp } from './start-up.js';
import { stateEvery } from './state-every.js';
import { workloads } from './workloads.js';

/** In the order of the report. */
export const SECTIONS: readonly AnySection[] = [
  workloads,
  shapes,
  loops,
  kernels,
  startUp,
  idle,
  seeking,
  budgets,
  files,
  exploring,
  adapters,
  stateEvery,
  rewriting,
  consoleCosts,
  chromium,
  games,
  renderers,
  panel,
  pictures,
  recorder,
  server,
  bundles,
];
