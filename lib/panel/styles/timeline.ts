export const TIMELINE_RULES = `
.timeline { position: relative; display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: center; gap: 0 8px; padding: 2px 8px 4px 12px; }
.track { position: relative; height: 36px; border-radius: 6px; cursor: ew-resize; touch-action: none; user-select: none; outline: 0; }
.track > * { pointer-events: none; }
.track-inside { position: absolute; inset: 0; overflow: hidden; border-radius: 6px; background: var(--sunken); box-shadow: inset 0 0 0 1px var(--line); }
.track:focus-visible .track-inside { box-shadow: inset 0 0 0 1px var(--accent); }

.ruler { position: absolute; inset: 0; overflow: hidden; }
.ruler span { position: absolute; top: 0; bottom: 0; padding: 3px 0 0 4px; border-left: 1px solid color-mix(in srgb, var(--edge) 60%, transparent); color: var(--dim); font: 10px/1.2 var(--mono); }

.band { position: absolute; top: 0; bottom: 0; }
.band.past { background: color-mix(in srgb, var(--state) 11%, transparent); }
.band.loop { border: solid var(--accent); border-width: 0 2px; background: var(--chosen); }
.band.lost { background: repeating-linear-gradient(135deg, transparent 0 4px, var(--edge) 4px 6px); }
.band.window { top: auto; min-width: 6px; height: 3px; border-radius: 2px; background: var(--dim); }

.mark { position: absolute; bottom: 5px; translate: -50%; }
.mark.log { width: 2px; height: 8px; border-radius: 1px; background: var(--accent); }
.mark.edit { padding: 3.5px; border-radius: 1px; background: var(--live); }
.mark.bookmark { width: 8px; height: 13px; background: var(--text); clip-path: polygon(0 0, 100% 0, 100% 100%, 50% 70%, 0 100%); }
.mark.breakpoint { padding: 4.5px; border-radius: 50%; background: var(--boolean); }
.mark.divergence { bottom: 6px; padding: 4px; background: var(--glow); rotate: 45deg; }
.mark.crash { width: 12px; height: 11px; background: var(--bad); clip-path: polygon(50% 0, 100% 100%, 0 100%); }

.playhead, .hover-line, .now-line { position: absolute; top: 0; bottom: 0; width: 1px; translate: -50%; pointer-events: none; }
.hover-line { background: var(--dim); }
.now-line { background: var(--state); }
.playhead { top: -2px; bottom: -2px; width: 2px; border-radius: 1px; background: var(--state); }
.playhead::before { content: ''; position: absolute; top: 0; left: -4px; width: 10px; height: 10px; border-radius: 2px 2px 0 0; background: inherit; clip-path: polygon(0 0, 100% 0, 100% 50%, 50% 100%, 0 50%); }

.tip {
  position: absolute; bottom: calc(100% + 6px); z-index: 7; display: grid; gap: 3px; width: max-content; max-width: 280px; padding: 4px 7px;
  border: 1px solid var(--edge); border-radius: 6px; background: var(--back); box-shadow: 0 4px 14px #0004; font-family: var(--mono);
}
:host(:not([data-tickback=bottom])) .tip { top: calc(100% + 6px); bottom: auto; }
.tip canvas { margin-top: 3px; border-radius: 3px; }
.tip-mark { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tip-mark.crash { color: var(--bad); }

/* Half of a lane shows that there are more. A scroll bar would put the lanes out of line with the track. */
.branch-lanes { align-self: start; max-height: 41px; margin-top: 3px; outline: 0; overflow: hidden auto; overscroll-behavior: contain; scrollbar-width: none; }
:host(:is([data-tickback=left], [data-tickback=right])) .branch-lanes { max-height: 89px; }
.branch { --tint: var(--dim); position: relative; display: block; width: 100%; height: 16px; border-radius: 4px; font: 11px/16px system-ui, sans-serif; }
.branch.edits { --tint: var(--live); }
.branch.added { --tint: var(--boolean); }
.branch:hover { background: var(--hover); }
.branch[aria-expanded=true] { --tint: var(--accent); background: var(--chosen); }
.branch-line { position: absolute; top: 1px; bottom: 1px; min-width: 12px; border-left: 2px solid var(--tint); border-radius: 0 4px 4px 6px; background: color-mix(in srgb, var(--tint) 26%, transparent); }
.branch-line.goes-on { border-radius: 0 0 0 6px; clip-path: polygon(0 0, calc(100% - 5px) 0, 100% 50%, calc(100% - 5px) 100%, 0 100%); }
.branch-name { position: absolute; top: 0; display: flex; align-items: center; gap: 4px; padding: 0 6px; white-space: nowrap; }
.branch-name > span { overflow: hidden; text-overflow: ellipsis; }
.branch-name > .dim { flex-shrink: 99; }
.branch-name > .branch-note { flex: 1 1 0; max-width: max-content; }
.branch-name .icon { width: 12px; height: 12px; color: var(--dim); }
.button.undo { grid-area: 2 / 2; align-self: start; justify-self: end; height: 18px; margin-top: 2px; border-color: transparent; }
.branch-actions {
  position: absolute; top: calc(100% - 2px); left: 8px; z-index: 5; display: flex; flex-wrap: wrap; align-items: center; gap: 4px;
  max-width: calc(100% - 16px); padding: 5px; border: 1px solid var(--edge); border-radius: 7px; background: var(--raised);
  box-shadow: 0 4px 14px #0004; outline: 0;
}
.branch-actions .note { flex: 1 1 220px; width: 220px; }
@container (width < 720px) { .branch-actions .note { flex-basis: 100%; } .branch-actions .button { padding: 0 6px; } }
`;
