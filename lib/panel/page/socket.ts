import { SOCKET_PATH } from '../../inspector/remote/protocol.js';
import type { Connection } from './connection.js';

export type LinkState = 'connecting' | 'connected' | 'lost' | 'refused';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;
/** A tunnel can die without closing, and then only a call that gets no answer shows it. */
const PROBE_MS = 5000;
const MAX_SILENT_PROBES = 2;

/** Keeps a socket open to the server that the page came from, for as long as the page is open. */
export function keepConnected(connection: Connection, onState: (state: LinkState) => void, retryMs = 0): void {
  const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}${SOCKET_PATH}${location.search}`);
  let silentProbes = 0;
  const probing = setInterval(() => {
    if (silentProbes++ >= MAX_SILENT_PROBES) void retry();
    else connection.probe();
  }, PROBE_MS);

  async function retry(): Promise<void> {
    clearInterval(probing);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    connection.closed();
    if (retryMs === 0) onState('lost');
    else {
      // A socket does not say why it failed, but the page's own address does.
      const asked = fetch(location.href, { method: 'HEAD', signal: AbortSignal.timeout(PROBE_MS) });
      onState((await asked.catch(() => undefined))?.status === 401 ? 'refused' : 'lost');
    }
    const wait = Math.min(LONGEST_RETRY_MS, Math.max(FIRST_RETRY_MS, retryMs * 2));
    setTimeout(() => keepConnected(connection, onState, wait), wait);
  }

  socket.onopen = (): void => {
    retryMs = 0;
    connection.opened((text) => socket.send(text));
    onState('connected');
  };
  socket.onmessage = ({ data }: MessageEvent<string>): void => {
    silentProbes = 0;
    connection.received(data);
  };
  socket.onclose = retry;
}
