import { ROW_HEIGHT } from '../widgets/rows.js';

export const VIEW_RULES = `
.split { display: flex; flex: 1; min-height: 0; }
.pane { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.bar { display: flex; flex: none; flex-wrap: wrap; align-items: center; gap: 4px 8px; min-height: 33px; padding: 4px 8px; border-bottom: 1px solid var(--line); }
.bar > .field { max-width: 380px; }
.bar .group { gap: 6px; }
.sheet { display: grid; align-content: start; gap: 8px; max-width: 760px; padding: 14px 12px; overflow: auto; }
.sheet h2 { font-size: 14px; font-weight: 600; }
.sheet dl { display: grid; grid-template-columns: auto 1fr; gap: 2px 16px; }
.sheet dt { color: var(--dim); }
.sheet dd { font-family: var(--mono); overflow-wrap: anywhere; }

.rows { flex: 1; min-height: 0; overflow: auto; overflow-anchor: none; overscroll-behavior: contain; font-family: var(--mono); outline: 0; }
.rows:focus-visible:not([aria-activedescendant]) { box-shadow: inset 0 0 0 1px var(--accent); }
.rows-space { overflow-y: clip; overflow-clip-margin: 80px; min-height: calc(100% - ${ROW_HEIGHT}px); }
.row { position: relative; display: flex; align-items: center; gap: 8px; height: ${ROW_HEIGHT}px; padding: 0 8px; white-space: pre; cursor: default; }
.row:hover { background: var(--hover); }
.row[aria-selected=true] { background: var(--chosen); }
.rows:focus-visible .row[aria-selected=true] { box-shadow: inset 0 0 0 1px var(--accent); }
.row > .value, .row > .change, .message, .path, .key { min-width: 0; overflow: hidden; text-overflow: ellipsis; }
.twisty { display: flex; flex: none; align-items: center; width: 16px; height: 100%; margin-right: -6px; color: var(--dim); }
.key { flex: none; max-width: 60%; color: var(--key); }
.key.dim { color: var(--dim); }
.row-tools { display: none; margin-left: auto; }
.row:hover .row-tools { display: flex; }
.row-tools .tool { height: 20px; }

.value, .change { font-family: var(--mono); }
.is-number, .is-bigint { color: var(--number); }
.is-string { color: var(--string); }
.is-boolean { color: var(--boolean); }
.is-object { color: var(--type); }
.is-empty, .is-reference { color: var(--dim); font-style: italic; }
.is-broken { color: var(--bad); font-weight: 700; }
.preview { color: var(--dim); }
.row.changed > .value:not(.is-object), :is(.grid, .entity) .changed > .value { margin: 0 -3px; padding: 0 3px; border-radius: 3px; background: color-mix(in srgb, var(--glow) 18%, transparent); }
.row.changed::before { content: ''; position: absolute; inset: 3px auto 3px 0; width: 2px; background: var(--glow); }

.editor { position: relative; display: block; flex: 1; max-width: 360px; }
.editor input { width: 100%; height: 20px; padding: 0 4px; border-radius: 3px; background: var(--back); font-family: var(--mono); }
.editor .problem { position: absolute; top: 100%; left: 0; z-index: 3; width: max-content; max-width: min(340px, 60cqw); border: 1px solid var(--bad); border-radius: 5px; font: 12px/1.4 system-ui, sans-serif; white-space: normal; }

.grid { scroll-padding: ${ROW_HEIGHT}px 0 0 16ch; }
.grid-row { display: grid; width: min-content; min-width: 100%; height: ${ROW_HEIGHT}px; line-height: ${ROW_HEIGHT - 1}px; cursor: default; }
.grid-row > span { padding: 0 8px; overflow: hidden; border: solid var(--line); border-width: 0 1px 1px 0; text-overflow: ellipsis; white-space: pre; }
.grid-row > span:has(> .is-number) { text-align: right; }
.grid-row:not(.head):hover { background: var(--hover); }
.grid-row.is-current:not(.head) { background: var(--chosen); }
.grid-row > [aria-selected=true] { box-shadow: inset 0 0 0 1px var(--accent); }
.grid-row > .is-editing { padding: 0; overflow: visible; }
.grid-row > .label { position: sticky; left: 0; z-index: 1; background: var(--raised); color: var(--dim); }
.head { position: sticky; top: 0; z-index: 2; background: var(--raised); }
.head button { width: 100%; overflow: hidden; color: var(--key); text-align: left; text-overflow: ellipsis; }
.head .of-numbers button { text-align: right; }
.head [aria-sort] button { color: var(--accent); }
.head [aria-sort=ascending] button::after { content: ' ↑' / ''; }
.head [aria-sort=descending] button::after { content: ' ↓' / ''; }

.details { display: flex; flex: 0 0 clamp(320px, 40%, 620px); flex-direction: column; gap: 6px; min-width: 0; padding: 4px 8px 8px 12px; overflow: auto; border-left: 1px solid var(--line); outline: 0; }
@container (width >= 720px) { .is-table .details { flex-basis: 340px; } }
.details > * { flex: none; }
.details.is-idle { align-items: center; justify-content: center; color: var(--dim); text-align: center; }
.details.is-idle p { max-width: 260px; }
.details header { display: flex; align-items: center; gap: 2px; margin-bottom: -6px; }
.details h2 { flex: 1; font: 600 12px var(--mono); overflow-wrap: anywhere; }
.current { min-height: 20px; overflow-wrap: anywhere; }
.current > .value { display: block; max-height: 68px; overflow: auto; }
.actions { display: flex; flex-wrap: wrap; gap: 4px 6px; }
.entity { padding-top: 6px; border-top: 1px solid var(--line); outline: 0; }
.entity h3 { font: 600 12px/22px var(--mono); }
.entity dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0 8px; font: 12px/20px var(--mono); }
.entity dl > div { display: contents; }
.entity dt { color: var(--type); }
.entity dd { display: flex; flex-wrap: wrap; gap: 0 2px; }
.entity button { max-width: 100%; padding: 0 4px; overflow: hidden; border-radius: 3px; text-overflow: ellipsis; white-space: nowrap; }
.entity button:hover { background: var(--hover); }
.entity button[aria-pressed=true] { background: var(--chosen); }
.details > .sparkline { order: 1; }
.why { display: grid; grid-template-columns: minmax(0, 1fr); gap: 3px; overflow-wrap: anywhere; }
.why .actions { column-gap: 14px; }
.why .actions .button { height: 20px; padding: 0; border: 0; background: none; color: var(--accent); }
.why .actions .button:hover { text-decoration: underline; }
.call { font: 11px/1.3 var(--mono); }
.writes .path { flex: 0 0 38%; direction: rtl; text-align: left; }
.writes .change { flex: 1 1 0; }
.writes .call { display: flex; flex: 0 0 min(40ch, 32%); overflow: hidden; }
.writes .call > span { overflow: hidden; text-overflow: ellipsis; }
.writes .call > .dim { flex: none; max-width: 100%; margin-left: auto; }
.caveat { flex: none; padding: 4px 10px; }
.sides { width: 100%; border-collapse: collapse; table-layout: fixed; overflow-wrap: anywhere; }
.sides th, .sides td { padding: 2px 10px 2px 0; border-bottom: 1px solid var(--line); font-weight: inherit; text-align: left; vertical-align: top; }
.sides th[scope=col] { color: var(--dim); }
.sides .path { padding-left: 12px; font-family: var(--mono); }
.waiting { display: flex; align-items: center; gap: 8px; }
.source { display: grid; padding: 3px 0; border-radius: 5px; background: var(--sunken); color: var(--dim); font: 11px/16px var(--mono); }
.source > span { display: flex; }
.source code { min-width: 0; padding-left: 4ch; text-indent: -4ch; white-space: pre-wrap; }
.source i { flex: none; width: 5ch; margin-right: 10px; color: var(--dim); font-style: normal; text-align: right; user-select: none; }
.source .culprit { background: color-mix(in srgb, var(--glow) 18%, transparent); color: var(--text); }

.exploration .covered { order: 1; color: var(--dim); }
.failing-run { display: grid; gap: 4px; padding-left: 10px; border-left: 2px solid var(--bad); overflow-wrap: anywhere; }
.failing-run .actions { align-items: center; }
.failing-run ol { margin: 0; padding-left: 4ch; font-family: var(--mono); list-style: decimal; }

.event, .difference { cursor: pointer; }
.event .frame { flex: none; width: 7ch; text-align: right; }
.event .kind { flex: none; width: 6ch; margin-left: 8px; color: var(--accent); }
.event.input .kind { color: var(--boolean); }
.event.edit .kind { color: var(--live); }
.event.crash .kind, .event.crash .message { color: var(--bad); }
.event.is-future { opacity: .55; }
.path { flex: 0 0 min(38ch, 45%); color: var(--key); }
.difference::before { content: '~' / ''; color: var(--dim); }
.difference.added::before { content: '+' / 'added'; color: var(--live); }
.difference.removed::before { content: '−' / 'removed'; color: var(--bad); }
.amount { flex: none; width: 8ch; text-align: right; }
.costs .meter { flex: 1; margin-left: 8px; background: none; }

@container (width < 720px) {
  .split { flex-direction: column; }
  .details { flex: 0 1 auto; max-height: 50%; border-top: 1px solid var(--edge); border-left: 0; }
  .details.is-idle { display: none; }
  .details:has(.why) { max-height: 70%; }
}
@container (width < 500px) {
  .bar { column-gap: 5px; }
  .bar > .field { flex-basis: 80px; }
  .path { flex-basis: 50%; }
  .writes .call > :not(.dim) { display: none; }
}
`;
