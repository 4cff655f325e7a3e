import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Subject } from 'rxjs';
import type { Target } from '../../inspector/remote/protocol.js';
import { mountInspector } from '../mount.js';
import { loadSettings } from '../settings.js';
import { Icon } from '../widgets/icon.js';
import { worldTab } from './world/world-tab.js';

/** The panel holds the choice of theme, and the page around it follows. */
const themes = new Subject<string>();

export function Page({ bar, children }: { bar: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [theme, setTheme] = useState<string>(() => loadSettings().theme);
  const [isDark, setDark] = useState(false);
  useLayoutEffect(() => {
    const darkness = matchMedia('(prefers-color-scheme: dark)');
    (darkness.onchange = (): void => setDark(darkness.matches))();
    const subscription = themes.subscribe(setTheme);
    return () => subscription.unsubscribe();
  }, []);
  return (
    <div class="page" data-theme={theme === 'auto' ? (isDark ? 'dark' : 'light') : theme}>
      <header class="top">
        <b class="brand">
          <Icon name="logo" /> tickback
        </b>
        {bar}
      </header>
      {children}
    </div>
  );
}

interface InspectedProps {
  /** It is called once, and its target is disposed with this element. */
  open(): Target;
  /** The key under which the camera's position is stored. */
  scope: string;
}

export function Inspected({ open, scope }: InspectedProps): JSX.Element {
  const container = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const target = open();
    const options = { container: container.current!, standalone: true, tabs: [worldTab(target, scope)] };
    const { panel, remove } = mountInspector(target, options);
    panel.changes.subscribe(() => themes.next(panel.settings.theme));
    return () => {
      remove();
      target.dispose();
    };
  }, []);
  return <main class="inspected" ref={container} />;
}
