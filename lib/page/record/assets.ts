// Notes what each asset was like, so that a replay can name one that has changed.
import { listen } from '../../base/host.js';
import { crc32 } from '../../recording/file/records.js';
import { ORIGINAL_SIZE } from '../launch.js';
import { Line } from '../log/format.js';
import { hookAccessor } from '../turns/patch.js';
import { isOwnScript, nameOf } from './addresses.js';
import type { Recorder } from './recorder.js';
import { eachChunk } from './values.js';

/** An image is known by this many pixels each way. */
const THUMBNAIL = 16;

/** A script cannot read the bytes of another script or of a style sheet, so those are known by their size. */
export type Measure = 'hash' | 'pixels' | 'script size' | 'size' | 'failure';

const noted = new Set<string>();

function note(recorder: Recorder, address: unknown, measure: Measure, value: number): void {
  const name = nameOf(address);
  if (name.endsWith(':') || recorder.secrets.hasAddress(address) || noted.has(measure + name)) return;
  noted.add(measure + name);
  recorder.log.write([Line.Asset, name, measure, value]);
  recorder.player?.noticeAsset(name, measure, value);
}

export function hashAsset(recorder: Recorder, address: unknown, body: ReadableStream<Uint8Array>): void {
  let hash = 0;
  const add = (bytes: Uint8Array): void => void (hash = crc32(bytes, 0, bytes.length, hash));
  void eachChunk(body, add).then((isWhole) => isWhole && note(recorder, address, 'hash', hash));
}

/** Call it before the canvas is hooked. Returns a function that notes at once the loads that the browser has yet to report. */
export function watchAssets(recorder: Recorder): () => void {
  const noteLoads = (entries: PerformanceEntryList): void => {
    for (const entry of entries as (PerformanceResourceTiming & { responseStatus?: number })[]) {
      const { name, initiatorType, serverTiming = [], responseStatus = 0 } = entry;
      if (
        isOwnScript(name) ||
        /^(fetch|xmlhttprequest|beacon|audio|video)$/.test(initiatorType) ||
        /\.ico$|tickback/.test(name)
      )
        continue;
      const size = Number(
        serverTiming.find((metric) => metric.name === ORIGINAL_SIZE)?.description ?? entry.decodedBodySize,
      );
      if (responseStatus >= 400) note(recorder, name, 'failure', responseStatus);
      else if (size)
        note(recorder, name, initiatorType === 'script' || /\.m?js(\?|$)/.test(name) ? 'script size' : 'size', size);
    }
  };
  const observer = new PerformanceObserver((list) => noteLoads(list.getEntries()));
  observer.observe({ type: 'resource', buffered: true });

  const { drawImage } = CanvasRenderingContext2D.prototype;
  const { getContext } = HTMLCanvasElement.prototype;
  const onLoad = ({ target }: Event): void => {
    if (
      !(target instanceof HTMLImageElement) ||
      /^(blob|data):/.test(target.src) ||
      noted.has(`pixels${nameOf(target.src)}`)
    )
      return;
    const canvas = Object.assign(document.createElement('canvas'), { width: THUMBNAIL, height: THUMBNAIL });
    const pen = getContext.call(canvas, '2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
    pen.imageSmoothingEnabled = false;
    try {
      Reflect.apply(drawImage, pen, [target, 0, 0, THUMBNAIL, THUMBNAIL]);
      note(
        recorder,
        target.src,
        'pixels',
        crc32(new Uint8Array(pen.getImageData(0, 0, THUMBNAIL, THUMBNAIL).data.buffer)),
      );
    } catch {
      // An image from another origin cannot be read.
    }
  };
  listen(document, 'load', onLoad, { capture: true });
  hookAccessor(HTMLImageElement.prototype, 'src', (_, set) => ({
    set(address): void {
      listen(this as Element, 'load', onLoad);
      set.call(this, address);
    },
  }));
  return () => noteLoads(observer.takeRecords());
}
