import type { JSX } from 'preact';

/** Paths on a grid of 16. One that starts with `!` is filled. */
const ICONS = {
  logo: '!M7.5 4v8L2 8zM14 4v8L8.5 8z',
  play: '!M5 3.2v9.6L13 8z',
  playBack: '!M11 3.2v9.6L3 8z',
  pause: '!M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z',
  stepBack: '!M12 4v8L6.5 8zM4 4v8',
  stepOn: '!M4 4v8l5.5-4zM12 4v8',
  loop: 'M2.5 8V7a2.5 2.5 0 0 1 2.5-2.5h8M11 2.5l2 2-2 2M13.5 8v1a2.5 2.5 0 0 1-2.5 2.5H3M5 9.5l-2 2 2 2',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7',
  save: 'M8 2.5V10M5 7l3 3 3-3M3 13h10',
  open: 'M2 4.5a1 1 0 0 1 1-1h3L7.5 5H13a1 1 0 0 1 1 1v5.5a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z',
  help: 'M2 4h12v8H2zM4.5 6.5h.01M7 6.5h.01M9.2 6.5h.01M11.5 6.5h.01M5.5 9.5h5',
  theme: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zv11M8 5h4.5M8 8h5.5M8 11h4.5',
  bottom: 'M2.5 3h11v10h-11zM2.5 9.5h11',
  right: 'M2.5 3h11v10h-11zM9.5 3v10',
  left: 'M2.5 3h11v10h-11zM6.5 3v10',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
  down: 'M4.5 6.25 8 9.75l3.5-3.5',
  next: 'M6.25 4.5 9.75 8l-3.5 3.5',
  previous: 'M9.75 4.5 6.25 8l3.5 3.5',
  search: 'M7 3a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM10 10l3 3',
  graph: 'M2 11l3.5-6L9 11l2-4h3',
  table: 'M2.5 3.5h11v9h-11zM2.5 6.5h11M6.5 6.5v6',
  breakpoint: '!M3 5h7l3 3-3 3H3z',
  bookmark: 'M4.5 2.5h7v11L8 10.5l-3.5 3z',
  keep: '!M6 2.5h4v4l1.5 2.5h-7L6 6.5zM8 9v4.5',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  fit: 'M2.5 4v8M13.5 4v8M5 8h6M6.5 6.5 5 8l1.5 1.5M9.5 6.5 11 8 9.5 9.5',
  trash: 'M3 4.5h10M6.5 4.5V3h3v1.5M4.5 4.5 5 13h6l.5-8.5',
  edit: 'M3 13l.6-2.8 7.2-7.2 2.2 2.2-7.2 7.2z',
  follow: 'M8 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM8 2v2.5M8 11.5V14M2 8h2.5M11.5 8H14',
} as const;

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  const path = ICONS[name];
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={path.replace('!', '')} fill={path.startsWith('!') ? 'currentColor' : 'none'} />
    </svg>
  );
}
