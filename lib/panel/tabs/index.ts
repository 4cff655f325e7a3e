import { WritesTab } from '../cause/writes-tab.js';
import { CONSOLE_TAB } from '../console/index.js';
import { GraphsTab } from '../graphs/graphs-tab.js';
import type { PanelTab } from '../model.js';
import { DiffTab } from './diff.js';
import { EventsTab } from './events.js';
import { ExploreTab } from './explore.js';
import { MemoryTab } from './memory.js';
import { ReplayTab } from './replay.js';
import { StateTab } from './state.js';
import { TableTab } from './table.js';

export const TABS: readonly PanelTab[] = [
  { id: 'state', title: 'State', View: StateTab },
  { id: 'table', title: 'Table', View: TableTab },
  { id: 'graphs', title: 'Graphs', View: GraphsTab },
  { id: 'events', title: 'Events', View: EventsTab },
  { id: 'diff', title: 'Diff', View: DiffTab },
  { id: 'writes', title: 'Writes', View: WritesTab },
  { id: 'replay', title: 'Replay', View: ReplayTab, isOffered: ({ game }) => game?.readOnly === false },
  {
    id: 'explore',
    title: 'Explore',
    View: ExploreTab,
    // A server's match cannot wait for a search.
    isOffered: ({ game, moves }) => game?.readOnly === false && moves === 'game',
  },
  { id: 'memory', title: 'Memory', View: MemoryTab },
  CONSOLE_TAB,
];
