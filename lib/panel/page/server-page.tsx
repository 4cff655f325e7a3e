import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { distinctUntilChanged } from 'rxjs';
import type { Overview } from '../../inspector/remote/protocol.js';
import { Button, Empty } from '../widgets/controls.js';
import { Connection } from './connection.js';
import { Inspected, Page } from './frame.js';
import { linkTo, MatchList, namedMatch } from './match-list.js';
import { keepConnected, type LinkState } from './socket.js';

const STATES: Record<LinkState, [label: string, advice?: string]> = {
  connecting: ['Connecting'],
  connected: ['Connected'],
  lost: ['Offline', 'The connection to the server is lost. Reconnecting…'],
  refused: ['Offline', 'The server has restarted with another token. Open its new link.'],
};

export function ServerPage(): JSX.Element {
  const [connection] = useState(() => new Connection());
  const [state, setState] = useState<LinkState>('connecting');
  const [overview, setOverview] = useState<Overview | undefined>(undefined);
  const [name, setName] = useState(namedMatch);
  /** Goes up to leave an ended match for the new one of its name. */
  const [visit, setVisit] = useState(0);
  useLayoutEffect(() => {
    window.onhashchange = (): void => setName(namedMatch());
    connection.overview$
      .pipe(distinctUntilChanged((a, b) => a?.matches === b?.matches && a?.watched?.isEnded === b?.watched?.isEnded))
      .subscribe(setOverview);
    keepConnected(connection, setState);
  }, []);
  useLayoutEffect(() => void (document.title = `${name ?? 'Matches'} · tickback`), [name]);

  const { matches = [], readOnly } = overview ?? {};
  const match = matches.find((each) => each.name === name);
  const isEnded = name !== undefined && overview?.watched?.name === name && overview.watched.isEnded;
  const isReplaced = isEnded && match !== undefined && match.state !== 'ended';
  const fields = isReplaced ? undefined : match?.fields;
  const [label, advice] = STATES[state];
  const bar = (
    <>
      <a href="#">Matches</a>
      {name !== undefined && (
        <select
          aria-label="Match"
          value={name}
          onChange={({ currentTarget }) => (location.hash = linkTo(currentTarget.value))}
        >
          {[...new Set([...matches.map((each) => each.name), name])].map((each) => (
            <option key={each} value={each}>
              {each}
            </option>
          ))}
        </select>
      )}
      <span class="fields dim">{fields?.map(([field, text]) => `${field} ${text}`).join('  ·  ')}</span>
      {readOnly && <span class="badge">read-only</span>}
      <span class={`state is-${state}`} role="status">
        {label}
      </span>
    </>
  );

  function body(): JSX.Element | undefined {
    if (!overview) return undefined;
    if (name === undefined) return <MatchList matches={matches} />;
    if (!match && !isEnded)
      return <Empty title="This match is not running">It opens here if one of this name is added.</Empty>;
    if (match?.state === 'off' && !isEnded)
      return <Empty title="This match is not recorded">Its rewind has enabled: false.</Empty>;
    return <Inspected key={`${visit} ${name}`} open={() => connection.watch(name)} scope="server" />;
  }

  return (
    <Page bar={bar}>
      {advice && (
        <p class="problem" role="alert">
          {advice}
        </p>
      )}
      <div class="content" inert={advice !== undefined}>
        {body()}
      </div>
      {isEnded && (
        <p class="ended" role="status">
          This match has ended. Its history stays until ten minutes after its last viewer leaves: save the recording to
          keep it.
          {isReplaced && <Button kind="plain" label="Open the new match" onClick={() => setVisit(visit + 1)} />}
        </p>
      )}
    </Page>
  );
}
