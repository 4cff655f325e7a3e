// What the page reads of its window, its device and its elements.
import { eachMember, hookAccessor, hookMethod } from '../../turns/patch.js';
import { nameOf } from '../addresses.js';
import { copyGamepad } from '../describe-event.js';
import type { Recorder } from '../recorder.js';
import { mask } from '../secrets.js';
import { isToolElement, pathTo, targetAt } from '../targets.js';

const GETTERS = {
  '=window':
    'innerWidth innerHeight outerWidth outerHeight devicePixelRatio scrollX scrollY pageXOffset pageYOffset orientation',
  Screen: 'width height availWidth availHeight',
  ScreenOrientation: 'type angle',
  VisualViewport: 'width height scale',
  MediaQueryList: 'matches',
  Performance: 'timeOrigin',
  Navigator:
    'userAgent appVersion platform vendor language languages onLine maxTouchPoints hardwareConcurrency deviceMemory',
  Document: 'readyState hidden visibilityState',
  Element: 'clientWidth clientHeight scrollWidth scrollHeight scrollTop scrollLeft',
  HTMLElement: 'offsetWidth offsetHeight offsetLeft offsetTop',
  HTMLImageElement: 'complete width height naturalWidth naturalHeight',
  HTMLMediaElement: 'currentTime duration paused ended readyState',
  HTMLInputElement: 'checked',
  TextMetrics: 'width actualBoundingBoxLeft actualBoundingBoxRight actualBoundingBoxAscent actualBoundingBoxDescent',
  BaseAudioContext: 'state sampleRate',
  FontFace: 'status',
  FileReader: 'readyState',
  IdleDeadline: 'didTimeout',
};
const METHODS = {
  Document: 'hasFocus',
  FontFaceSet: 'check',
  HTMLMediaElement: 'canPlayType',
  IdleDeadline: 'timeRemaining',
};

export function hookSurroundings(recorder: Recorder): void {
  const { reads } = recorder;
  const labels = new WeakMap<object, string | false>();
  /** Each element is a source of its own. A tool's elements are not logged. */
  const read = <T>(member: string, owner: string, self: unknown, real: () => T): T => {
    if (owner === 'TextMetrics') return reads.measure(`${owner}.${member}`, real);
    if (!(self instanceof Element || self instanceof MediaQueryList)) return reads.read(`${owner}.${member}`, real);
    let label = labels.get(self);
    if (label === undefined) labels.set(self, (label = labelOf(self)));
    return label === false ? real() : reads.read(`${label}.${member}`, real);
  };

  eachMember(GETTERS, (owner, member, ownerName) =>
    hookAccessor(owner, member, (get) => ({
      get(): unknown {
        return read(member, ownerName, this, () => get.call(this));
      },
    })),
  );
  eachMember(METHODS, (owner, member, ownerName) =>
    hookMethod(
      owner,
      member,
      (real) =>
        function (...args) {
          return reads[args.length > 0 ? 'measure' : 'read'](`${ownerName}.${member}`, () => real.apply(this, args));
        },
    ),
  );
  hookMethod(
    Element.prototype,
    'getBoundingClientRect',
    (real) =>
      function () {
        const measure = (): string => {
          const { x, y, width, height } = real.call(this) as DOMRect;
          return `${x} ${y} ${width} ${height}`;
        };
        return new DOMRect(...read('rectangle', '', this, measure).split(' ').map(Number));
      },
  );
  // Frame meters draw it.
  hookAccessor(Performance.prototype, 'memory', (get) => ({
    get(): unknown {
      const fields = ['usedJSHeapSize', 'totalJSHeapSize', 'jsHeapSizeLimit'];
      return JSON.parse(reads.read('memory', () => JSON.stringify(get.call(this), fields)));
    },
  }));
  // In whole milliseconds, which take two bytes a frame where the exact time takes eight.
  hookAccessor(window.BaseAudioContext?.prototype, 'currentTime', (get) => ({
    get(): number {
      return reads.read('audio time', () => Math.ceil((get.call(this) as number) * 1000)) / 1000;
    },
  }));
  eachMember({ Document: 'pointerLockElement fullscreenElement' }, (owner, member) =>
    hookAccessor(owner, member, (get) => ({
      get(): unknown {
        const path = reads.read(member, () => pathTo(get.call(this)));
        return recorder.player ? (path && targetAt(path)) || null : get.call(this);
      },
    })),
  );
  eachMember({ 'WebGLRenderingContext WebGL2RenderingContext': 'getParameter' }, (owner, member) =>
    hookMethod(
      owner,
      member,
      (real) =>
        function (name) {
          const value = real.call(this, name);
          // An engine sizes its batches by this limit, and so draws differently on another graphics card.
          if (name !== (this as WebGLRenderingContext).MAX_TEXTURE_IMAGE_UNITS || !value) return value;
          return Math.min(
            value as number,
            reads.read('texture units', () => value as number),
          );
        },
    ),
  );
  hookFields(recorder, read);
  hookGamepads(recorder);
  for (const name of ['confirm', 'prompt'])
    hookMethod(
      window,
      name,
      (dialog) =>
        (...args) =>
          recorder.ask(name, () => reads.read(name, () => dialog.apply(window, args))),
    );
}

function hookFields(
  recorder: Recorder,
  read: <T>(member: string, owner: string, self: unknown, real: () => T) => T,
): void {
  eachMember({ 'HTMLInputElement HTMLTextAreaElement HTMLSelectElement': 'value' }, (owner, member) =>
    hookAccessor(owner, member, (get) => ({
      get(): string {
        const value = get.call(this) as string;
        if (!recorder.secrets.hasField(this)) return read(member, '', this, () => value);
        const masked = read(member, '', this, () => mask(value));
        return recorder.player ? masked : value;
      },
    })),
  );
}

/** Gamepads are polled, so each poll is an input. */
function hookGamepads(recorder: Recorder): void {
  hookMethod(Navigator.prototype, 'getGamepads', (getGamepads) => () => {
    const pads = Array.from(getGamepads.call(navigator) as ArrayLike<Gamepad | null>);
    const poll = (): string => JSON.stringify(pads.map((pad) => pad && copyGamepad(pad)));
    const copies = recorder.ask('gamepads', () => JSON.parse(recorder.reads.read('gamepads', poll)) as object[]);
    const rumbling = recorder.player || recorder.debugger?.isRepeating() ? [] : pads;
    return copies.map(
      (copy, index) => copy && { ...copy, vibrationActuator: rumbling[index]?.vibrationActuator ?? null },
    );
  });
}

function labelOf(source: Element | MediaQueryList): string | false {
  if (source instanceof MediaQueryList) return source.media;
  const { localName, id, src } = source as HTMLImageElement;
  return !isToolElement(source) && localName + (id ? `#${id}` : src ? ` ${nameOf(src)}` : '');
}
