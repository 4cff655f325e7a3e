export const MONO_FONT = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace';

const DARK = {
  back: '#16171d',
  raised: '#1e2028',
  sunken: '#101116',
  line: '#2c2f3a',
  edge: '#414554',
  text: '#e2e4ec',
  dim: '#9297ab',
  accent: '#7aa7ff',
  live: '#4cd38a',
  paused: '#ffbd52',
  glow: '#ffbd52',
  bad: '#ff7480',
  key: '#c3c8dc',
  number: '#7cc4ff',
  string: '#a5d98b',
  boolean: '#d5a2ff',
  type: '#f0c987',
  series: ['#6ea8ff', '#ff9e5e', '#52d1a0', '#e88fd6', '#e6d05c', '#5fd0e6', '#b39bff', '#b5c0d6'],
};

export type Palette = typeof DARK;

const LIGHT: Palette = {
  back: '#ffffff',
  raised: '#f5f6f9',
  sunken: '#eceef3',
  line: '#e1e4eb',
  edge: '#c4c9d6',
  text: '#1c1f2a',
  dim: '#626880',
  accent: '#2460d8',
  live: '#0f7f47',
  paused: '#a85f00',
  glow: '#f59f00',
  bad: '#cc2639',
  key: '#383d52',
  number: '#0b62c0',
  string: '#2b751a',
  boolean: '#8436c9',
  type: '#8d5a00',
  series: ['#2468e0', '#c9580a', '#0b8560', '#bb3a9e', '#8a7400', '#06809a', '#7250dc', '#5a6680'],
};

/** In code and not only in CSS, since a canvas cannot read a custom property. */
export const PALETTES = { light: LIGHT, dark: DARK };

export const THEME_RULES = Object.entries(PALETTES)
  .map(([name, { series: _, ...colors }]) => {
    const properties = Object.entries(colors).map(([role, color]) => `--${role}: ${color};`);
    return `[data-theme=${name}] { color-scheme: ${name}; ${properties.join(' ')} }`;
  })
  .join('\n');
