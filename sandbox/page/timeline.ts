import type { Rewind } from 'tickback';

/** Adds a pause button and a slider over the history. P pauses and resumes too. */
export function mountTimeline(rewind: Rewind, container: HTMLElement): void {
  const button = document.createElement('button');
  const slider = Object.assign(document.createElement('input'), { type: 'range', ariaLabel: 'Timeline' });
  const readout = document.createElement('span');

  function show(): void {
    const { first, last } = rewind.history;
    Object.assign(slider, { min: first, max: last, value: rewind.frame });
    setText(button, rewind.paused ? 'Resume' : 'Pause');
    setText(readout, `frame ${rewind.frame} of ${last}`);
    container.classList.toggle('paused', rewind.paused);
  }

  function toggle(): void {
    if (rewind.paused) {
      rewind.resume();
      // Hands the keyboard back to the game.
      button.blur();
      slider.blur();
    } else {
      rewind.pause();
    }
    show();
  }

  button.addEventListener('click', toggle);
  addEventListener('keydown', (event) => {
    if (event.code === 'KeyP' && !event.repeat && !event.ctrlKey && !event.metaKey) toggle();
  });
  // Pausing at the first touch keeps the range from growing under the pointer.
  slider.addEventListener('pointerdown', () => {
    rewind.pause();
    show();
  });
  slider.addEventListener('input', () => rewind.seek(slider.valueAsNumber));

  // Until the first tick there is no history to show.
  rewind.frame$.subscribe(() => {
    if (!slider.isConnected) container.append(button, slider, readout);
    show();
  });
}

/** Replacing a button's text between the press and the release would lose the click in some browsers. */
function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
