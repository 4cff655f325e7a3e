export const CANVAS_RULES = `
.over-canvas { position: fixed; inset: 0 auto auto 0; min-width: 240px; pointer-events: none; }
:host([data-tickback=inside]) .over-canvas { z-index: 2147483000; }
.over-canvas > canvas { position: absolute; width: inherit; height: inherit; }
.over-canvas .layers {
  position: absolute; inset: 6px auto auto 50%; display: flex; flex-wrap: wrap; justify-content: center; gap: 2px 4px;
  width: max-content; max-width: calc(100% - 12px); padding: 3px 9px 3px 3px; border-radius: 6px; translate: -50%;
  background: color-mix(in srgb, var(--back) 88%, transparent); box-shadow: 0 0 0 1px var(--line); pointer-events: auto;
}
.over-canvas .layers:empty { display: none; }
.over-canvas p { flex-basis: 100%; margin-left: 6px; color: var(--bad); text-align: center; }
.layer { display: inline-flex; align-items: center; gap: 5px; margin-left: 6px; cursor: pointer; white-space: nowrap; }
`;
