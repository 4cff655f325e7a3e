// The scripts that go first in a page.
import { CONTROL, LAUNCH, type Launch } from '../../page/launch.js';
import { OWN_SCRIPT, scriptLiteral } from './html.js';

/** Paths under this are tickback's, and never the game's. */
export const OWN_PATH = '/@tickback/';
export const GLOBAL_SCRIPT = `${OWN_PATH}tickback.global.js`;
export const CHANGES_SOCKET = `${OWN_PATH}changes`;

const globalAt = ({ description }: symbol): string => `globalThis[Symbol.for('${description}')]`;

/** What a development server's client needs, as it was before the recorder hooked it. */
const UNRECORDED = globalAt(Symbol.for('tickback.unrecorded'));
const TIMERS = 'setTimeout,clearTimeout,setInterval,clearInterval';
const RELOAD = `${globalAt(CONTROL)}.reload()`;

/** The recorder hooks prototypes too, so this class has its own copy of every member. */
const REAL_SOCKET = `(Socket=>{for(const base of[EventTarget,WebSocket])Object.defineProperties(Socket.prototype,Object.getOwnPropertyDescriptors(base.prototype));return Socket})(class extends WebSocket{})`;
/** The run of a file is not interrupted by an edit, so there the client waits for ever to be connected. */
const IDLE_SOCKET = `class{OPEN=1;readyState=0;addEventListener(){}removeEventListener(){}send(){}close(){}}`;

export function launchTags(launch: Launch, { isWatched = false }: { isWatched?: boolean } = {}): string {
  const code = [
    `${globalAt(LAUNCH)}=${scriptLiteral(launch)}`,
    `${UNRECORDED}={${TIMERS},WebSocket:${launch.mode === 'develop' ? REAL_SOCKET : IDLE_SOCKET}}`,
    isWatched ? `new ${UNRECORDED}.WebSocket('ws://'+location.host+'${CHANGES_SOCKET}').onmessage=()=>${RELOAD}` : '',
  ];
  return `<script ${OWN_SCRIPT}>${code.join(';')}</script><script ${OWN_SCRIPT} src="${GLOBAL_SCRIPT}"></script>`;
}

/** Keeps the socket and timers of Vite's client out of the recording, and makes its reloads keep the moment. */
export function unrecordedViteClient(code: string): string {
  if (code.includes(UNRECORDED)) return code;
  const globals = `const{${TIMERS},WebSocket}=${UNRECORDED}??globalThis;`;
  return (
    globals + code.replace(/\b(?:window\.)?location\.reload\(\)/g, `void(${globalAt(CONTROL)}??location).reload()`)
  );
}
