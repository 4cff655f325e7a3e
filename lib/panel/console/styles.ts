// A reversed column scrolls from its end, so the newest answer stays in view when the completions take room.
export const CONSOLE_RULES = `
.console { font-family: var(--mono); cursor: text; }
.console-log { display: flex; flex: 1; flex-direction: column-reverse; min-height: 0; overflow: auto; }
.console-log > div { flex: 1 0 auto; }
.console-welcome, .console-note { padding: 8px 10px; font-family: system-ui, sans-serif; }
.console-note { padding-block: 4px; border-top: 1px solid var(--line); }
.console-entry { padding: 3px 10px 3px 24px; border-bottom: 1px solid var(--line); }
.console-entry:last-child { border-bottom: 0; }
.console-entry pre { font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; }
.console-entry .link { font-family: system-ui, sans-serif; }
.console-entry.failed { background: color-mix(in srgb, var(--bad) 8%, transparent); }
.console-entry.failed .console-answer { color: var(--bad); }
.console-line { color: var(--dim); }
.console-line::before, .console-prompt::before { content: '›'; display: inline-block; width: 14px; margin-left: -14px; }
.console-choices { display: flex; flex: none; gap: 4px; padding: 3px 10px 3px 18px; overflow-x: auto; border-top: 1px solid var(--line); scrollbar-width: none; }
.console-choices:empty { display: none; }
.console-choices > div { padding: 0 6px; border-radius: 4px; color: var(--dim); white-space: pre; cursor: pointer; }
.console-choices > div:hover { background: var(--hover); }
.console-choices > [aria-selected=true] { background: var(--chosen); color: var(--accent); }
.console-prompt { display: flex; flex: none; align-items: center; height: 30px; padding: 0 10px 0 24px; border-top: 1px solid var(--line); background: var(--raised); color: var(--accent); }
.console-prompt:focus-within { border-color: var(--accent); }
.console-prompt input { flex: 1; width: 0; height: 100%; outline: 0; color: var(--text); }

.console-watches {
  position: fixed; inset: 8px auto auto 8px; display: grid; grid-template-columns: auto minmax(8ch, auto); gap: 0 12px;
  max-width: min(480px, 100vw - 16px); max-height: 60vh; padding: 5px 9px; overflow: hidden; border-radius: 6px;
  background: var(--back); box-shadow: 0 0 0 1px var(--line); font-family: var(--mono); pointer-events: none;
}
:host([data-tickback=left]) .console-watches { inset: 8px 8px auto auto; }
:host([data-tickback=inside]) .console-watches { z-index: 2; }
.console-watches.beside { inset: auto 16px 64px auto; }
.console-watches > div { display: contents; }
.console-watches dt, .console-watches dd { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.console-watches dt { color: var(--dim); }
`;
