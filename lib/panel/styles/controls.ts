export const CONTROL_RULES = `
*, *::before, *::after { box-sizing: border-box; scrollbar-width: thin; }
[hidden] { display: none !important; }
h2, h3, p, ul, dl, dd, pre, fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
ul { list-style: none; }
b { font-weight: 600; }
button, input, select { margin: 0; padding: 0; border: 0; background: none; color: inherit; font: inherit; }
button { cursor: pointer; }
button:disabled { opacity: .4; cursor: default; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
::placeholder { color: var(--dim); opacity: .8; font-family: system-ui, sans-serif; }
code { font-family: var(--mono); }
.dim { color: var(--dim); }
.good { color: var(--live); }
.bad { color: var(--bad); }
.spacer { flex: 1; }
.group { display: flex; flex: none; align-items: center; gap: 2px; }
.icon { flex: none; width: 16px; height: 16px; stroke: currentColor; stroke-width: 1.3; stroke-linecap: round; stroke-linejoin: round; }

.tool, .button { display: inline-flex; flex: none; align-items: center; justify-content: center; height: 24px; border-radius: 5px; cursor: pointer; }
.tool { width: 26px; color: var(--dim); }
.tool:hover:not(:disabled) { background: var(--hover); color: var(--text); }
.button { gap: 4px; padding: 0 9px; border: 1px solid var(--edge); background: var(--raised); white-space: nowrap; }
.button .icon { margin-left: -3px; color: var(--dim); }
.button:hover:enabled { border-color: var(--dim); }
.button.primary { border-color: transparent; background: var(--accent); color: var(--back); font-weight: 600; }
.button.primary:focus-visible { outline-offset: 1px; }
.tool[aria-pressed=true], .tool[aria-pressed=true]:hover:not(:disabled), .button[aria-pressed=true] { border-color: transparent; background: var(--chosen); color: var(--accent); }
.joined { display: inline-flex; align-items: center; height: 24px; border: 1px solid var(--edge); border-radius: 5px; background: var(--raised); }
.joined .tool { width: 22px; height: 22px; color: var(--text); }
.link { color: var(--accent); text-align: left; }
.link:hover { text-decoration: underline; }
.busy { animation: pulse .7s infinite alternate; }
@keyframes pulse { to { opacity: .45; } }
@media (prefers-reduced-motion) { .busy { animation: none; } }

select, .field, .number, .note { height: 24px; border: 1px solid var(--line); border-radius: 5px; background: var(--back); }
select { max-width: 40%; padding: 0 4px; border-color: var(--edge); background: var(--raised); cursor: pointer; }
select.quiet { appearance: none; max-width: none; text-align: center; border-color: transparent; color: var(--dim); }
select.quiet:hover { color: var(--text); }
.number { width: 9ch; padding: 0 6px; font-family: var(--mono); text-align: right; }
.note { flex: 1 1 70px; width: 0; padding: 0 6px; }
.button.of-name { display: block; max-width: 200px; overflow: hidden; text-overflow: ellipsis; }
.button.of-name .icon { display: inline; margin-right: 4px; vertical-align: middle; }
.field { display: flex; flex: 1 1 120px; align-items: center; gap: 1px; min-width: 0; padding-left: 5px; }
.field > .icon { margin-right: 3px; color: var(--dim); }
.field input { flex: 1; width: 0; height: 100%; outline: 0; font-family: var(--mono); }
.field input::-webkit-calendar-picker-indicator { display: none !important; }
.field .tool { width: 22px; height: 22px; }
.field:has(input:focus) { border-color: var(--accent); }
.field.invalid:not(:empty), [aria-invalid=true] { border-color: var(--bad); outline-color: var(--bad); }

.meter { display: block; height: 5px; overflow: hidden; border-radius: 3px; background: var(--line); }
.meter > span { display: block; min-width: 2px; height: 100%; border-radius: 3px; background: var(--accent); }
.progress { flex: 0 1 120px; min-width: 40px; }
.reading { position: relative; z-index: 3; flex: none; height: 2px; margin-bottom: -2px; }
.reading > div { height: 100%; background: var(--accent); }
.badge { flex: none; padding: 0 5px; border-radius: 4px; background: var(--hover); color: var(--dim); font: 10px/16px var(--mono); }
.empty { display: grid; flex: none; gap: 4px; padding: 24px 16px; color: var(--dim); text-align: center; }
.empty strong { color: var(--text); font-size: 13px; font-weight: 600; }
.problem { flex: none; padding: 5px 10px; background: color-mix(in srgb, var(--bad) 12%, var(--back)); color: var(--bad); overflow-wrap: anywhere; }
.advice { font-family: var(--mono); white-space: pre-wrap; }
`;
