import { CONTROL_RULES } from '../styles/controls.js';
import { MONO_FONT, THEME_RULES } from '../styles/theme.js';

const PAGE_RULES = `
body { margin: 0; }
.page {
  --mono: ${MONO_FONT}; --hover: color-mix(in srgb, var(--text) 7%, transparent);
  position: fixed; inset: 0; display: flex; flex-direction: column; background: var(--sunken); color: var(--text);
  font: 13px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums;
}
h1 { margin: 0; overflow: hidden; font: inherit; text-overflow: ellipsis; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
.top { display: flex; flex: none; align-items: center; gap: 14px; height: 40px; padding: 0 12px; border-bottom: 1px solid var(--line); background: var(--back); white-space: nowrap; }
.brand { display: flex; align-items: center; gap: 6px; }
.brand .icon { color: var(--accent); }
.fields { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: pre; }
.state { display: inline-flex; align-items: center; gap: 6px; }
.state::before { content: ''; padding: 3.5px; border-radius: 50%; background: var(--dim); }
.is-connected::before, .is-running::before { background: var(--live); }
.is-paused::before { background: var(--paused); }
.is-lost::before, .is-refused::before { background: var(--bad); }
.ended { display: flex; flex: none; flex-wrap: wrap; align-items: center; gap: 4px 12px; margin: 0; padding: 6px 12px; background: color-mix(in srgb, var(--paused) 16%, var(--back)); }
.content, .inspected { display: flex; flex: 1; flex-direction: column; min-height: 0; }
.content { overflow: auto; }
.content[inert] { opacity: .5; }
.content > .empty { margin-top: 15vh; }

.matches { width: 100%; max-width: 1180px; margin: 0 auto; padding: 24px 16px; }
.heading { display: flex; align-items: baseline; gap: 12px; margin-bottom: 12px; white-space: nowrap; }
.heading h1 { flex: none; font-size: 18px; font-weight: 600; }
.heading .field { align-self: center; max-width: 240px; margin-left: auto; }
.sheet { overflow-x: auto; border: 1px solid var(--line); border-radius: 8px; background: var(--back); }
table { width: 100%; border-collapse: collapse; white-space: nowrap; }
th, td { max-width: 320px; padding: 10px 14px; overflow: hidden; text-align: left; text-overflow: ellipsis; }
thead th { padding-block: 7px; background: var(--raised); color: var(--dim); font-size: 12px; font-weight: 500; }
tbody tr { border-top: 1px solid var(--line); cursor: pointer; }
tbody tr:hover { background: var(--hover); }
tbody th { font-weight: 600; }
.figure { font-family: var(--mono); font-size: 12px; }
.figure .meter { display: inline-block; width: 48px; margin-right: 8px; vertical-align: middle; }
.trend { width: 80px; height: 18px; margin-left: 8px; fill: none; stroke: var(--accent); stroke-linejoin: round; vertical-align: middle; }
`;

const WORLD_RULES = `
.world { display: flex; flex: 1; min-height: 0; }
.world > .pane { flex: 1; min-width: 0; }
.world .bar { flex-wrap: wrap; }
.world .side { display: flex; flex: none; flex-direction: column; width: min(380px, 40%); border-left: 1px solid var(--line); container-type: inline-size; }
.viewport { position: relative; flex: 1; min-height: 0; overflow: hidden; background: var(--sunken); }
.viewport > canvas, .viewport > .labels, .viewport > .empty { position: absolute; inset: 0; width: 100%; height: 100%; }
.viewport > .labels, .viewport > .empty { pointer-events: none; align-content: center; }
.labels > span { position: absolute; padding: 0 4px; border-radius: 3px; background: color-mix(in srgb, var(--back) 75%, transparent); font-size: 11px; translate: -50% -100%; white-space: nowrap; }
.world .side.is-wide { width: min(700px, 40%); }
.world .beside { display: flex; gap: 4px; margin-left: auto; }
@container (width < 720px) {
  .panel .game-controls.of-game { flex: 1 0 100%; flex-wrap: wrap; }
  .world { flex-direction: column; }
  .world .side, .world .side.is-wide { width: auto; height: 45%; border-top: 1px solid var(--line); border-left: 0; }
}
`;

function sheetOf(...rules: string[]): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(rules.join('\n'));
  return sheet;
}

export const PAGE_SHEET = sheetOf(THEME_RULES, CONTROL_RULES, PAGE_RULES);
/** For the panel's shadow root. */
export const WORLD_SHEET = sheetOf(WORLD_RULES);
