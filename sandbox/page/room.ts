/** The panel floats over the page. This moves the game out from under it, wherever it docks and however large it is. */
export function makeRoomForPanel(): void {
  const panel = document.querySelector<HTMLElement>('div[data-tickback]');
  // A build with tickback switched off has none.
  if (!panel) return;
  const { style } = document.body;
  const fit = (): void => {
    const room = (side: string, size: number): string => `${panel.dataset.tickback === side ? size : 0}px`;
    style.setProperty('--under', room('bottom', panel.offsetHeight));
    style.paddingLeft = room('left', panel.offsetWidth);
    style.paddingRight = room('right', panel.offsetWidth);
  };
  new ResizeObserver(fit).observe(panel);
  new MutationObserver(fit).observe(panel, { attributeFilter: ['data-tickback'] });
}
