import { toByteArray } from 'base64-js';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { runSliced, SLICE_MS } from '../../base/scheduler.js';
import type { Task } from '../../base/task.js';
import { inspectRecording } from '../../inspector/inspect-recording.js';
import type { Target } from '../../inspector/remote/protocol.js';
import { inspectWorldOf } from '../../inspector/world/inspect-world.js';
import { openTask } from '../../recording/file/open.js';
import type { History } from '../../recording/recording.js';
import { useTask } from '../hooks.js';
import { Problem, Reading } from '../widgets/controls.js';
import { Inspected, Page } from './frame.js';

function* read(element: HTMLElement, onProgress: (share: number) => void): Task<History> {
  const bytes = toByteArray(element.textContent);
  element.remove();
  // `tickback view` has already checked the file's size, against a limit that --max-bytes may have raised.
  return yield* openTask(bytes, onProgress, Number.MAX_SAFE_INTEGER);
}

function targetOf(history: History): Target {
  return { ...inspectRecording(history), ...inspectWorldOf(history) };
}

/** Shows the recording that the page was written with. */
export function FilePage({ element }: { element: HTMLElement }): JSX.Element {
  const [name] = useState(() => new TextDecoder().decode(toByteArray(element.dataset.name!)));
  const [progress, setProgress] = useState(0);
  const { data: history, error, ...task } = useTask<History>();
  useLayoutEffect(() => {
    document.title = `${name} · tickback`;
    task.run((signal) => runSliced(read(element, setProgress), SLICE_MS, () => signal.aborted));
  }, []);
  return (
    <Page bar={<h1>{name}</h1>}>
      {task.busy && <Reading progress={progress} />}
      <Problem text={error} />
      {history && <Inspected open={() => targetOf(history)} scope={name} />}
    </Page>
  );
}
