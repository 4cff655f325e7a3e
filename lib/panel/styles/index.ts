import { CANVAS_RULES } from '../canvas/styles.js';
import { CONSOLE_RULES } from '../console/styles.js';
import { CONTROL_RULES } from './controls.js';
import { GRAPH_RULES } from './graphs.js';
import { SHELL_RULES } from './shell.js';
import { THEME_RULES } from './theme.js';
import { TIMELINE_RULES } from './timeline.js';
import { VIEW_RULES } from './views.js';

/** Strings, since the build is plain tsc and the rules must reach a shadow root. */
export const STYLES = [
  THEME_RULES,
  CONTROL_RULES,
  SHELL_RULES,
  TIMELINE_RULES,
  VIEW_RULES,
  GRAPH_RULES,
  CONSOLE_RULES,
  CANVAS_RULES,
].join('\n');
