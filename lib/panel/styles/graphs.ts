import { AXIS_WIDTH } from '../graphs/chart.js';

export const GRAPH_RULES = `
.graphs { display: flex; flex: 1; flex-direction: column; min-height: 0; overflow: hidden auto; overscroll-behavior: contain; }
.graph { display: flex; flex: none; padding-right: 10px; border-bottom: 1px solid var(--line); }
.graph:has(.chart) { flex: 1 0 auto; max-height: 260px; }
.graph.scale { position: sticky; top: 0; z-index: 2; height: 19px; background: var(--back); }
.scale .graph-head { padding-block: 1px; }
.scale-ruler { position: relative; flex: 1; margin-left: ${AXIS_WIDTH}px; }
.graph-head { flex: none; width: 230px; padding: 2px 0 4px 10px; font-family: var(--mono); }
.graph-head h2 { display: flex; align-items: center; font: 600 12px var(--mono); }
.graph-head h2 > span { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.graph-head h2 .dim { font-weight: 400; }
.graph-head .tool { width: 20px; height: 20px; }
.offers { display: flex; flex: 1 1 0; flex-wrap: wrap; gap: 4px; height: 24px; overflow: hidden; }
.button.offer { border-style: dashed; background: none; color: var(--dim); }

.legend { font: 11px/16px var(--mono); }
.legend li { display: flex; align-items: center; gap: 6px; padding-right: 4px; white-space: nowrap; }
.legend span, .legend b { overflow: hidden; text-overflow: ellipsis; }
.legend span:empty { display: none; }
.legend b { flex: none; max-width: 80%; font-weight: 400; }
.legend i { flex: none; width: 10px; border-top: 2px solid; }
.legend .is-overlay i { border-top-style: dotted; }

.plot { position: relative; display: flex; flex: 1; flex-direction: column; justify-content: center; min-width: 0; }
.plot-area { position: absolute; inset: 0 0 0 ${AXIS_WIDTH}px; cursor: crosshair; touch-action: pan-y; user-select: none; }
.chart { position: relative; flex: 1; min-height: 64px; overflow: hidden; }
.lane { flex: none; width: calc(100% - ${AXIS_WIDTH}px); height: 16px; margin: 2px 0 2px ${AXIS_WIDTH}px; border-radius: 3px; }
.lane.is-overlay { opacity: .55; }
.details > .sparkline { display: flex; flex: 1 0 auto; flex-direction: column; max-height: 240px; }
.sparkline .plot:not(:has(.chart)) { flex: none; }
.sparkline .legend { display: flex; flex-wrap: wrap; gap: 0 10px; padding-left: ${AXIS_WIDTH}px; }
.sparkline .legend b { max-width: none; }

.uplot, .u-under, .u-over, .u-axis { position: absolute; }
.u-wrap { position: relative; }
.uplot canvas { display: block; width: 100%; height: 100%; }

@container (width < 720px) {
  .graph:not(.scale) { flex-direction: column; padding-bottom: 4px; }
  .graph-head { width: auto; padding-bottom: 0; }
  .scale .graph-head { display: none; }
  .graph-head .legend { display: flex; flex-wrap: wrap; gap: 0 8px; }
  .legend b { max-width: none; }
}
`;
