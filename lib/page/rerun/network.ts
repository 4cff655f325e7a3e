// Keeps a run from the start from sending anything but requests for assets.
import { listen } from '../../base/host.js';
import { Line } from '../log/format.js';
import type { PageLog } from '../log/types.js';
import { resolve } from '../record/addresses.js';
import type { Recorder } from '../record/recorder.js';
import { eachMember, hookConstructor, hookMethod } from '../turns/patch.js';
import { acceptStandIns, createStandIn } from './stand-ins.js';
import { isStored } from './unpack.js';

const NEVER_DONE = {
  RTCPeerConnection: 'setLocalDescription setRemoteDescription',
  ServiceWorkerContainer: 'register',
};
const CLOSED = 3;

/** Create it before the recorder's hooks are in place. */
export class Network {
  /** The sockets, workers and requests that are not real. */
  readonly unconnected = new Set<EventTarget>();

  /** `onMessage` is given the real messages of workers. */
  constructor(recorder: Recorder, log: PageLog, onMessage: (event: Event) => void) {
    const { unconnected } = this;
    const heldBack = (table: Record<string, string>, instead: () => unknown): void =>
      eachMember(table, (owner, member) =>
        hookMethod(
          owner,
          member,
          (real) =>
            function (...args) {
              return recorder.player ? instead() : real.apply(this, args);
            },
        ),
      );
    heldBack({ Navigator: 'sendBeacon' }, () => true);
    heldBack({ '=window': 'open', HTMLFormElement: 'submit' }, () => null);
    heldBack(NEVER_DONE, () => new Promise(() => {}));
    hookMethod(
      XMLHttpRequest.prototype,
      'send',
      (send) =>
        function (body) {
          const isAsset = recorder.events.kinds.get(this as object)?.startsWith('asset');
          return recorder.player && !isAsset ? void unconnected.add(this as EventTarget) : send.call(this, body);
        },
    );

    acceptStandIns();
    // The game's own run must be able to go on, and a log cannot hold every message.
    const runsWorkers =
      !recorder.isGuest || log.turns.some((turn) => turn.kind === Line.Event && !isStored(turn.fields.data));
    for (const name of ['WebSocket', 'EventSource', 'Worker']) {
      hookConstructor(name, (create, args) => {
        // A muted one is a tool's.
        if (!recorder.player || !recorder.touch()) return create(args);
        if (name === 'Worker' && runsWorkers) {
          const worker = create(args) as Worker;
          listen(worker, 'message', onMessage);
          return worker;
        }
        const standIn = createStandIn(name, { url: resolve(args[0]).href, binaryType: 'blob', readyState: CLOSED })!;
        unconnected.add(standIn);
        return standIn;
      });
    }
    const navigation = Reflect.get(window, 'navigation') as EventTarget | undefined;
    if (navigation)
      listen(
        navigation,
        'navigate',
        (event) => recorder.isLogging() && recorder.player && leavesPage(event) && event.preventDefault(),
      );
  }
}

function leavesPage(event: Event): boolean {
  return !(event as Event & { destination: { sameDocument: boolean } }).destination.sameDocument;
}
