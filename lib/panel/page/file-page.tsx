import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { fromBase64, inspectRecording } from '../../inspector/index.js';
import type { Target } from '../../inspector/remote/protocol.js';
import { inspectWorld } from '../../inspector/world/inspect-world.js';
import { readRecording } from '../../recording/file/read.js';
import type { History } from '../../recording/recording.js';
import { Inspected, Page } from './frame.js';

/** Shows the recording that the page was written with. */
export function FilePage({ element }: { element: HTMLElement }): JSX.Element {
  const [name] = useState(() => new TextDecoder().decode(fromBase64(element.dataset.name!)));
  function open(): Target {
    document.title = `${name} · tickback`;
    // The command that wrote the page has held the file to its limit, which a flag may have raised.
    const history = readRecording(fromBase64(element.textContent), { maxBytes: Number.MAX_SAFE_INTEGER }) as History;
    element.remove();
    return { ...inspectRecording(history), ...inspectWorld({ source: () => history.source }) };
  }
  return (
    <Page bar={<h1>{name}</h1>}>
      <Inspected open={open} scope={name} />
    </Page>
  );
}
