import type { JSX } from 'preact';
import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../base/errors.js';
import { CanvasOverlay } from './canvas/overlay.js';
import { openFile } from './files.js';
import { FindBox } from './find-box.js';
import { classes } from './format.js';
import { Help } from './help.js';
import type { Panel, PanelTab, ViewProps } from './model.js';
import { Notices } from './notices.js';
import { Resizer } from './resizer.js';
import { tabsOffered } from './shortcuts.js';
import { Timeline } from './timeline/timeline.js';
import { Toolbar } from './toolbar.js';
import { Empty, Problem } from './widgets/controls.js';
import { Icon } from './widgets/icon.js';

export function Shell({ panel }: { panel: Panel }): JSX.Element {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const subscription = panel.changes.subscribe(() => redraw({}));
    return () => subscription.unsubscribe();
  }, [panel]);
  const { status, options } = panel;
  return (
    <div class="theme" data-theme={panel.theme} data-mode={panel.status?.mode}>
      {options.canvas && status?.moves === 'game' && status.last >= 0 && (
        <CanvasOverlay panel={panel} status={status} game={options.canvas} />
      )}
      {panel.isOpen ? <Frame panel={panel} /> : <Launcher panel={panel} />}
      {panel.tabs.map(({ id, Overlay }) => Overlay && <Overlay key={id} panel={panel} />)}
    </div>
  );
}

function Launcher({ panel }: { panel: Panel }): JSX.Element {
  return (
    <button
      type="button"
      class={classes('launcher', panel.offer && 'has-news')}
      aria-label="Open tickback"
      title="Open tickback (Shift+F9)"
      onClick={() => panel.set({ visible: true })}
    >
      <Icon name="logo" />
    </button>
  );
}

const keys = new WeakMap<object, number>();
let keyCount = 0;

function keyOf(object: object): number {
  return keys.get(object) ?? keys.set(object, ++keyCount).get(object)!;
}

function Frame({ panel }: { panel: Panel }): JSX.Element {
  const { status } = panel;
  const [isDropping, setDropping] = useState(false);
  const clicked = useRef<Element | undefined>(undefined);

  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDropping(true);
  }

  function onDrop(event: DragEvent): void {
    const file = event.dataTransfer?.files[0];
    setDropping(false);
    if (!file) return;
    event.preventDefault();
    void openFile(panel, file);
  }

  /** The first click of a double click can put another button under the pointer, which the second must not press. */
  function onClickCapture(event: MouseEvent): void {
    const button = (event.target as Element).closest('button') ?? undefined;
    if (event.detail > 1 && button && button !== clicked.current) event.stopPropagation();
    else clicked.current = button;
  }

  return (
    <section
      onClickCapture={onClickCapture}
      class="panel"
      aria-label="tickback"
      tabIndex={-1}
      onDragOver={onDragOver}
      onDrop={onDrop}
    >
      {!panel.options.container && <Resizer panel={panel} />}
      {/* The key resets every view when the inspector changes, so that no answer from the old one is shown. */}
      {status && <Body key={keyOf(panel.inspector)} panel={panel} status={status} />}
      {isDropping && (
        <div class="drop" onDragLeave={() => setDropping(false)}>
          Drop a recording to open it
        </div>
      )}
    </section>
  );
}

function Body(props: ViewProps): JSX.Element {
  const { panel, status } = props;
  const tabs = tabsOffered(panel, status);
  const shown = tabs.find(({ id }) => id === panel.settings.tab) ?? tabs[0];

  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = list.current!.querySelector<HTMLElement>('[aria-selected=true]')!;
    list.current!.scrollLeft = tab.offsetLeft + (tab.offsetWidth - list.current!.clientWidth) / 2;
  }, [shown]);

  function show({ id }: PanelTab): void {
    panel.showsHelp = false;
    panel.set({ tab: id });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = ['ArrowLeft', '', 'ArrowRight'].indexOf(event.key) - 1;
    if (Math.abs(move) !== 1) return;
    event.preventDefault();
    show(tabs.at((tabs.indexOf(shown) + move) % tabs.length)!);
    panel.focus('[role=tab][aria-selected=true]');
  }

  return (
    <>
      <Toolbar {...props} />
      <Timeline {...props} />
      <div class="lower">
        <div class="tab-bar">
          <div ref={list} class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
            {tabs.map((tab) => (
              <button
                key={tab.id}
                type="button"
                role="tab"
                aria-selected={tab === shown}
                tabIndex={tab === shown ? 0 : -1}
                onClick={() => show(tab)}
              >
                {tab.title}
              </button>
            ))}
          </div>
          <FindBox {...props} />
        </div>
        <div class="tab" role="tabpanel" aria-label={shown.title}>
          <TabView key={shown.id} tab={shown} {...props} />
          {panel.showsHelp && <Help />}
        </div>
        <Notices {...props} />
      </div>
    </>
  );
}

/** A fault in one view leaves the timeline and the other tabs working. */
function TabView({ tab, ...props }: ViewProps & { tab: PanelTab }): JSX.Element {
  const [error] = useErrorBoundary((fault: unknown) => reportError(fault));
  if (error) return <Problem text={`This view failed: ${messageOf(error)}`} />;
  if (props.status.last >= 0) return <tab.View {...props} />;
  return (
    <Empty title="No frames yet">
      <p>
        Wrap the game's update in <code>rewind.loop()</code>. Or run this in every tick:{' '}
        <code>if (!rewind.paused) update(); rewind.record();</code>
      </p>
    </Empty>
  );
}
