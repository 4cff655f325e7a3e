export const TIMELINE_RULES = `
.timeline { display: flex; align-items: center; gap: 8px; padding: 2px 8px 4px 12px; }
.track { position: relative; flex: 1; height: 36px; border-radius: 6px; cursor: ew-resize; touch-action: none; user-select: none; outline: 0; }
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
`;
