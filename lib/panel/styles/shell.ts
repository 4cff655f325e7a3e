import { MONO_FONT } from './theme.js';

// A page's rules for the host beat ours unless ours are important.
export const SHELL_RULES = `
:host { all: initial !important; display: block !important; position: fixed !important; z-index: 2147483000 !important; }
:host([data-tickback=bottom]) { inset: auto 0 0 0 !important; height: min(var(--tickback-size), 85%) !important; }
:host([data-tickback=right]) { inset: 0 0 0 auto !important; width: min(var(--tickback-size), 100%) !important; }
:host([data-tickback=left]) { inset: 0 auto 0 0 !important; width: min(var(--tickback-size), 100%) !important; }
:host([data-tickback=closed]) { inset: auto 12px 12px auto !important; }
:host([data-tickback=inside]) { position: relative !important; z-index: auto !important; height: 100% !important; min-height: 300px !important; }

.theme {
  --mono: ${MONO_FONT};
  --state: var(--glow);
  --hover: color-mix(in srgb, var(--text) 7%, transparent);
  --chosen: color-mix(in srgb, var(--accent) 17%, transparent);
  color: var(--text); direction: ltr; font: 12px/1.4 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; -webkit-font-smoothing: antialiased; scrollbar-color: var(--edge) transparent;
}
.theme[data-mode=live] { --state: var(--live); }

.panel { position: absolute; inset: 0; z-index: 1; display: flex; flex-direction: column; background: var(--raised); outline: 0; container-type: inline-size; }
:host(:not([data-tickback=inside])) .panel { box-shadow: 0 0 0 1px var(--edge), 0 0 24px #0003; }
:host(:not([data-tickback=inside])) .panel:focus-within { box-shadow: 0 0 0 1px var(--accent), 0 0 24px #0003; }
.lower { display: flex; flex: 1; flex-direction: column; min-height: 0; overflow: hidden; }

.resizer { position: absolute; z-index: 5; touch-action: none; outline: 0; }
.resizer:hover, .resizer:focus-visible { background: color-mix(in srgb, var(--accent) 60%, transparent); }
:host([data-tickback=bottom]) .resizer { inset: -3px 0 auto; height: 6px; cursor: ns-resize; }
:host([data-tickback=right]) .resizer { inset: 0 auto 0 -3px; width: 6px; cursor: ew-resize; }
:host([data-tickback=left]) .resizer { inset: 0 -3px 0 auto; width: 6px; cursor: ew-resize; }

.launcher {
  position: relative; display: grid; place-items: center; width: 36px; height: 36px; border: 1px solid var(--edge);
  border-radius: 50%; background: var(--raised); color: var(--accent); box-shadow: 0 2px 10px #0004; opacity: .85;
}
.launcher:hover, .launcher:focus-visible { opacity: 1; }
.launcher.has-news::after { content: ''; position: absolute; inset: -1px -1px auto auto; padding: 5px; border-radius: 50%; background: var(--bad); }

.toolbar { display: flex; align-items: center; gap: 4px 14px; padding: 7px 8px 5px; white-space: nowrap; }
.tool.main { width: 30px; background: var(--hover); color: var(--text); }
.readout { gap: 6px; font-family: var(--mono); }
.last-frame { min-width: 7ch; }
.time { min-width: 7ch; margin-left: 4px; }
.game-controls { gap: 6px; }
.mode { display: flex; align-items: center; gap: 6px; min-width: 62px; color: var(--paused); font-weight: 600; }
[data-mode=live] .mode, .mode.is-live { --state: var(--live); color: var(--live); }
.is-remote .mode, .of-file .mode { min-width: 100px; }
.for-all { min-width: 100px; }
.mode::before { content: ''; padding: 3.5px; border-radius: 50%; background: var(--state); }
.tools { margin-left: auto; }
.memory { display: flex; align-items: center; gap: 8px; height: 24px; margin-right: 6px; padding: 0 6px; border-radius: 5px; color: var(--dim); }
.memory:hover { background: var(--hover); }
.memory .meter { width: 44px; }

.tab-bar { display: flex; align-items: center; gap: 0 12px; padding: 0 8px 0 4px; border-bottom: 1px solid var(--line); }
.tabs { position: relative; display: flex; flex: 0 1 auto; overflow-x: auto; scrollbar-width: none; }
[role=tab] { height: 32px; padding: 0 10px; color: var(--dim); font-weight: 500; outline-offset: -3px; }
[role=tab]:hover { color: var(--text); }
[role=tab][aria-selected=true] { color: var(--text); box-shadow: inset 0 -2px var(--accent); }
.find { display: flex; flex: 1 1 220px; max-width: 380px; min-width: 0; margin-left: auto; }
.tab { position: relative; display: flex; flex: 1; flex-direction: column; min-height: 0; overflow: hidden; background: var(--back); }

.notices { flex: none; max-height: 45%; overflow: auto; }
.notice { display: flex; align-items: center; gap: 6px; min-height: 28px; padding: 2px 8px 2px 10px; border-top: 1px solid var(--line); box-shadow: inset 3px 0 var(--accent); }
.notice > span { flex: 1; min-width: 0; overflow-wrap: anywhere; }
.notice.error { background: color-mix(in srgb, var(--bad) 10%, transparent); box-shadow: inset 3px 0 var(--bad); }
.chips { display: flex; flex-wrap: wrap; gap: 4px; padding: 4px 8px; border-top: 1px solid var(--line); }
.chips:empty { display: none; }
.breakpoints { display: flex; flex-wrap: wrap; gap: 4px; max-width: 100%; }
.bookmarks { display: flex; flex: 1 1 160px; gap: 4px; min-width: 0; overflow-x: auto; scrollbar-width: thin; }
.bookmarks .chip { flex: none; max-width: min(100%, 420px); height: 20px; font-family: inherit; }
.bookmarks .chip.is-current { background: var(--chosen); }
.bookmarks .chip > .icon { color: var(--dim); }
.bookmarks .chip > button:not(.tool) { padding-right: 5px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.chip { display: flex; align-items: center; gap: 4px; max-width: 100%; padding-left: 5px; border-radius: 5px; background: var(--hover); font-family: var(--mono); }
.chip > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.chip > .icon { color: var(--boolean); }
.chip .tool { width: 20px; height: 20px; }

.blind-spots { box-shadow: inset 3px 0 var(--paused); }
.blind-spots .notice { box-shadow: none; }
.blind-spots .notice > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.blind-spots > ul, .blind-spots > p { margin: 0 10px; padding-bottom: 6px; }
.causes { display: grid; gap: 4px; padding-left: 16px; list-style: disc; overflow-wrap: anywhere; }
.help { position: absolute; inset: 0; z-index: 4; padding: 10px 16px; overflow: auto; background: var(--back); outline: 0; }
.help > div { columns: 320px; column-gap: 24px; }
.help h3 { padding: 4px 0 2px; color: var(--dim); font-size: 11px; break-after: avoid; }
.help p { display: flex; align-items: center; min-height: 22px; break-inside: avoid; }
.help p > span { flex: none; width: 104px; }
kbd { display: inline-block; min-width: 19px; margin-right: 3px; padding: 0 4px; border: 1px solid var(--edge); border-radius: 4px; background: var(--raised); font: 11px/16px var(--mono); text-align: center; }
.drop { position: absolute; inset: 6px; z-index: 6; display: grid; place-items: center; border: 2px dashed var(--accent); border-radius: 8px; background: color-mix(in srgb, var(--back) 90%, transparent); font-size: 14px; }

@container (width < 1240px) { .cost { display: none; } }
@container (width < 1080px) { .memory { display: none; } }
@container (860px <= width < 940px) { .last-frame { display: none; } }
@container (width < 860px) {
  .toolbar { flex-wrap: wrap; column-gap: 8px; }
  /* Always two rows, or the timeline would move under the pointer as the buttons of a pause appear. */
  .toolbar::after { content: ''; flex-basis: 100%; }
  .toolbar { row-gap: 2px; }
  .readout { margin-left: auto; }
  .game-controls { flex: 1 1 0; order: 1; min-width: 0; padding-left: 4px; overflow-x: auto; scrollbar-width: none; }
  .tools { order: 2; }
}
@container (width < 720px) {
  .panel .wide-only { display: none; }
  .tab-bar { flex-wrap: wrap-reverse; }
  .find { flex-basis: 100%; max-width: none; margin-left: 4px; }
  [role=tab] { padding: 0 7px; }
}
@container (width < 500px) {
  .game-controls:not(.of-file) .mode:not(:only-child) { min-width: 0; font-size: 0; gap: 0; }
  .game-controls .button { padding: 0 6px; }
  .tools { gap: 0; }
  .tab-bar { padding-inline: 2px; }
  .find { margin-inline: 6px; }
  .tabs { flex: 1; flex-wrap: wrap; }
  [role=tab] { flex: 1 0 18%; height: 24px; padding: 0 2px; }
  .tools .theme-tool { display: none; }
}
`;
