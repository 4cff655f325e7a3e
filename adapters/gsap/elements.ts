import type { Gsap } from './types.js';

type Styled = Element & { _gsap?: Record<string, unknown> };

/** What GSAP's CSS plugin writes. On an SVG element that includes attributes. */
const ATTRIBUTES = ['style', 'transform', 'data-svg-origin'];

/** Beyond this many, the elements that have left the document are let go. */
const MAX_LOOKS = 256;

interface Look {
  readonly attributes: (string | null)[];
  /** GSAP keeps the parts of a transform here, and reads them in place of the style. */
  readonly cache: object | undefined;
}

/** The elements that GSAP has styled. No scan enters an element, so their looks are copied out, and written back. */
export class Elements {
  readonly looks = new Map<Styled, Look>();
  /** How each was before its first tween. */
  private readonly originals = new WeakMap<Styled, Look>();
  private styled = new Set<Styled>();

  /** Returns a function that stops it. */
  follow(gsap: Gsap): () => void {
    const plugin = gsap.plugins.css?.prototype;
    if (!plugin) return (): void => {};
    const init = plugin.init as (element: Styled, ...rest: unknown[]) => unknown;
    const add = this.add.bind(this);
    plugin.init = function (element: Styled, ...rest: unknown[]): unknown {
      add(element);
      return init.call(this, element, ...rest);
    };
    const targets = gsap.globalTimeline.getChildren().flatMap((child) => child._targets ?? []);
    for (const target of targets) if (typeof Element === 'function' && target instanceof Element) add(target);
    return (): void => void (plugin.init = init);
  }

  read(): void {
    for (const [element, { attributes }] of this.looks) {
      ATTRIBUTES.forEach((name, index) => (attributes[index] = element.getAttribute(name)));
      if (element.isConnected || this.looks.size <= MAX_LOOKS) continue;
      this.looks.delete(element);
      this.styled.delete(element);
    }
  }

  write(): void {
    for (const element of this.styled) if (!this.looks.has(element)) this.reset(element);
    for (const [element, look] of this.looks) writeAttributes(element, look);
    this.styled = new Set(this.looks.keys());
  }

  private add(element: Styled): void {
    if (this.looks.has(element)) return;
    const attributes = ATTRIBUTES.map((name) => element.getAttribute(name));
    if (!this.originals.has(element)) this.originals.set(element, { attributes, cache: { ...element._gsap } });
    this.looks.set(element, { attributes: [...attributes], cache: element._gsap });
    this.styled.add(element);
  }

  private reset(element: Styled): void {
    const original = this.originals.get(element);
    if (!original || !element._gsap) return;
    writeAttributes(element, original);
    for (const key of Object.keys(element._gsap)) delete element._gsap[key];
    Object.assign(element._gsap, original.cache);
  }
}

function writeAttributes(element: Element, { attributes }: Look): void {
  ATTRIBUTES.forEach((name, index) => {
    const value = attributes[index];
    if (value === element.getAttribute(name)) return;
    if (value === null) element.removeAttribute(name);
    // A Content Security Policy may forbid the attribute, and never the property.
    else if (name === 'style') (element as HTMLElement).style.cssText = value;
    else element.setAttribute(name, value);
  });
}
