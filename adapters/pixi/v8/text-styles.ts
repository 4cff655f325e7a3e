// Up to 8.0.2, destroying a text destroys its style. Other texts with that style go on showing their old picture, which
// no state holds. So once a text is recorded, styles are kept as in later releases, and the game is told where that shows.

interface Style {
  destroy(): void;
  listenerCount(event: string): number;
}

interface Text {
  _style: Style | null;
  destroy(options?: boolean | { style?: boolean }): void;
}

const WARNING = `tickback: Up to pixi.js 8.0.2, destroying a Text destroys its style, and this game goes on using that style. While it is recorded the style is kept, as in later versions. Without tickback, such texts lose their fill when they next change: give each its own style, or update Pixi.`;
const NO_STYLE = { destroy(): void {} } as Style;

const checked = new WeakSet<object>();
const spared = new WeakSet<Style>();
let hasWarned = false;

/** Call it for each container that the history reaches. */
export function keepStyles(view: object): void {
  if (!('_didTextUpdate' in view)) return;
  const style = (view as unknown as Text)._style;
  if (style && spared.has(style)) warnOnce();
  // A game's subclass may have a `destroy` of its own, so this looks for the class that has the style.
  let owner: object | null = view;
  while (owner && !(Object.hasOwn(owner, '_getKey') && Object.hasOwn(owner, 'destroy')))
    owner = Object.getPrototypeOf(owner) as object | null;
  if (owner) spareStylesIn(owner as Text);
}

function spareStylesIn(prototype: Text): void {
  const { destroy } = prototype;
  if (checked.has(destroy)) return;
  checked.add(destroy);
  // Later releases ask for `options.style` first. A minifier keeps these words.
  if (!/\._style\.destroy\(/.test(String(destroy)) || /\.style\b/.test(String(destroy))) return;
  prototype.destroy = function (this: Text, options): void {
    if (this._style && !(typeof options === 'boolean' ? options : options?.style)) spareStyle(this);
    destroy.call(this, options);
  };
}

function spareStyle(text: Text): void {
  const style = text._style!;
  // Each text listens to its style.
  if (style.listenerCount('update') > 1) warnOnce();
  spared.add(style);
  text._style = NO_STYLE;
}

function warnOnce(): void {
  if (!hasWarned) console.warn(WARNING);
  hasWarned = true;
}
