// Tells of a run from the start. The panel cannot, since there may be none until the run is nearly over.
import { listen } from '../../base/host.js';

const STYLES = `
  :host { all: initial; position: fixed; top: 8px; left: 50%; translate: -50%; z-index: 2147483647; width: max-content;
    max-width: min(640px, 100vw - 16px); }
  div { display: flex; gap: 12px; align-items: flex-start; padding: 10px 12px; border-radius: 8px; color: #f2f4f8;
    background: #1d2330; border-left: 4px solid #5b9dff; box-shadow: 0 2px 12px #0008; font: 13px/1.45 system-ui, sans-serif; }
  div.fault { border-color: #ff7a6b; }
  p { margin: 0; white-space: pre-line; overflow-wrap: anywhere; max-height: 40vh; overflow-y: auto; }
  progress { align-self: center; }
  button { all: unset; cursor: pointer; padding: 0 4px; }
  button.offer { align-self: center; padding: 4px 10px; border-radius: 6px; white-space: nowrap; background: #2f6fe0; }
  button:focus-visible { outline: 2px solid #5b9dff; }
  [hidden] { display: none !important; }`;

export interface Offer {
  readonly label: string;
  run(): void;
}

export class Banner {
  private readonly host = document.createElement('div');
  private readonly box = Object.assign(document.createElement('div'), { role: 'status' });
  private readonly text = document.createElement('p');
  private readonly bar = document.createElement('progress');
  private readonly accept = Object.assign(document.createElement('button'), { className: 'offer' });
  private offer: Offer | undefined;
  private readonly close = Object.assign(document.createElement('button'), { textContent: '✕', ariaLabel: 'Dismiss' });

  constructor() {
    const root = this.host.attachShadow({ mode: 'open' });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    root.adoptedStyleSheets = [sheet];
    this.host.dataset.tickback = 'banner';
    this.box.append(this.text, this.bar, this.accept, this.close);
    root.append(this.box);
    listen(this.accept, 'click', () => this.offer?.run());
    listen(this.close, 'click', () => this.hide());
  }

  progress(text: string, share: number): void {
    this.bar.value = share;
    this.show([text], false, true);
  }

  say(lines: readonly string[], isFault: boolean, offer?: Offer): void {
    this.show(lines, isFault, false, offer);
  }

  hide(): void {
    this.host.remove();
  }

  private show(lines: readonly string[], isFault: boolean, isBusy: boolean, offer?: Offer): void {
    this.offer = offer;
    this.accept.hidden = !offer;
    this.accept.textContent = offer?.label ?? '';
    this.text.textContent = lines.join('\n');
    this.box.classList.toggle('fault', isFault);
    this.bar.hidden = !isBusy;
    this.close.hidden = isBusy;
    if (!this.host.isConnected) document.documentElement.append(this.host);
  }
}
