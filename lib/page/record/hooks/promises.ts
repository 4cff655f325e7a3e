// The browser's promises and callbacks, which become requests.
import type { Json } from '../../log/format.js';
import { eachMember, hookAccessor, hookConstructor, hookMethod, type Method } from '../../turns/patch.js';
import type { Recorder } from '../recorder.js';
import { isToolElement } from '../targets.js';
import type { Request } from '../types.js';

/** A replay does this work again, and holds the result until its turn. */
const DONE_AGAIN = {
  'Response Blob': 'arrayBuffer blob bytes json text formData',
  '=window': 'createImageBitmap',
  '=WebAssembly': 'compile compileStreaming instantiate instantiateStreaming',
  HTMLImageElement: 'decode',
  'FontFace FontFaceSet': 'load',
  OfflineAudioContext: 'startRendering',
  OffscreenCanvas: 'convertToBlob',
  Worklet: 'addModule',
  SubtleCrypto: 'digest',
  GPU: 'requestAdapter',
  GPUAdapter: 'requestDevice',
};
/** These need a player's gesture, or take real time, so a replay takes their outcome from the log. */
const FROM_LOG = {
  AudioContext: 'resume suspend close',
  HTMLMediaElement: 'play',
  Element: 'requestFullscreen requestPointerLock',
  Document: 'exitFullscreen',
  ScreenOrientation: 'lock',
  Clipboard: 'writeText',
};
const ENTRY_FIELDS = ['contentRect', 'boundingClientRect', 'intersectionRect', 'isIntersecting', 'intersectionRatio'];
const ENTRY_SIZES = ['contentBoxSize', 'borderBoxSize', 'devicePixelContentBoxSize'];

export function hookPromises({ requests }: Recorder): void {
  for (const table of [DONE_AGAIN, FROM_LOG]) {
    eachMember(table, (owner, member, ownerName) =>
      hookMethod(
        owner,
        member,
        (real) =>
          function (...args) {
            const work = (): Promise<unknown> => Promise.resolve(real.apply(this, args));
            return requests.gate(`${ownerName}.${member}`, work, { isFromLog: table === FROM_LOG });
          },
      ),
    );
  }
  eachMember({ FontFaceSet: 'ready', FontFace: 'loaded', Animation: 'finished' }, (owner, member, ownerName) =>
    hookAccessor(owner, member, (get) => ({
      get(): unknown {
        const options = { isFromLog: member === 'finished', subject: this };
        return requests.gate(`${ownerName}.${member}`, () => get.call(this) as Promise<unknown>, options);
      },
    })),
  );
  // A download comes in other chunks each time, so their lengths are logged.
  hookMethod(
    ReadableStreamDefaultReader.prototype,
    'read',
    (read) =>
      function () {
        type Chunk = ReadableStreamReadResult<unknown>;
        const store = ({ value }: Chunk): Json => (value instanceof Uint8Array ? value.length : null);
        const subject = { reader: this, read: () => read.call(this) };
        return requests.gate('stream', subject.read as () => Promise<Chunk>, { store, isFromLog: true, subject });
      },
  );
  hookMethod(
    window.BaseAudioContext?.prototype,
    'decodeAudioData',
    (decode) =>
      function (data, onDone, onError) {
        const promise = requests.gate('decodeAudioData', () => decode.call(this, data) as Promise<unknown>);
        if (onDone || onError) promise.then(onDone as Method, (onError ?? Object) as Method);
        return promise;
      },
  );
  hookMethod(
    HTMLCanvasElement.prototype,
    'toBlob',
    (toBlob) =>
      function (onDone, ...args) {
        const work = new Promise((resolve) => toBlob.call(this, resolve, ...args));
        void requests.gate('toBlob', () => work).then(onDone as Method);
      },
  );
}

export function hookObservers(recorder: Recorder): void {
  const { requests } = recorder;
  for (const name of ['ResizeObserver', 'IntersectionObserver']) {
    const watched = new WeakMap<object, Element[]>();
    hookConstructor(name, (create, [callback, ...options]) => {
      if (typeof callback !== 'function' || !recorder.touch()) return create([callback, ...options]);
      const targets: Element[] = [];
      const notify = (entries: unknown): unknown => callback.call(observer, entries, observer);
      const request = requests.create(name, ({ value }) => notify(value), targets);
      // It runs at once, as a game may draw in it before the page is painted.
      const onEntries = (entries: ResizeObserverEntry[]): unknown => {
        if (isToolElement(entries[0].target)) return notify(entries);
        const stored = entries.map((entry) => describeEntry(entry, targets));
        const mustWait = recorder.player || requests.mustWait(true);
        return requests[mustWait ? 'complete' : 'answer'](request, { value: entries }, stored);
      };
      const observer = create([onEntries, ...options]);
      watched.set(observer, targets);
      return observer;
    });
    eachMember({ [name]: 'observe' }, (owner, member) =>
      hookMethod(
        owner,
        member,
        (observe) =>
          function (target, options) {
            const targets = watched.get(this as object);
            if (!targets?.includes(target as Element)) targets?.push(target as Element);
            return observe.call(this, target, options);
          },
      ),
    );
  }

  const idle = new Map<unknown, Request>();
  hookMethod(window, 'requestIdleCallback', (real) => (callback, options) => {
    if (!recorder.touch()) return real.call(window, callback, options);
    const request = requests.create('idle', ({ value }) => idle.delete(id) && (callback as Method)(value));
    const id = real.call(window, (value: unknown) => requests.complete(request, { value }), options);
    idle.set(id, request);
    return id;
  });
  hookMethod(window, 'cancelIdleCallback', (real) => (id) => (idle.delete(id), real.call(window, id)));
}

function describeEntry(entry: ResizeObserverEntry, targets: Element[]): object {
  const given = entry as unknown as Record<string, ResizeObserverSize[] | undefined>;
  const sizes = (name: string): unknown => given[name]?.map(({ inlineSize, blockSize }) => ({ inlineSize, blockSize }));
  return Object.fromEntries([
    ['target', targets.indexOf(entry.target)],
    ...ENTRY_FIELDS.map((name) => [name, given[name]]),
    ...ENTRY_SIZES.map((name) => [name, sizes(name)]),
  ]) as object;
}
