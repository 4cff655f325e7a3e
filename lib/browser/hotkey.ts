const MODIFIERS = ['ctrl', 'alt', 'shift', 'meta'] as const;
const HOTKEY = /^((?:(?:ctrl|alt|shift|meta)\+)*)([^+]+|\+)$/;

export function isHotkey(value: unknown): boolean {
  return typeof value === 'string' && HOTKEY.test(value.toLowerCase());
}

/** @param hotkey Modifiers and then an event's `key` or `code`: `F8`, `Ctrl+Shift+S`, `Alt+KeyD`. */
export function isPressOf(hotkey: string, event: KeyboardEvent): boolean {
  const [, modifiers, key] = HOTKEY.exec(hotkey.toLowerCase())!;
  // Autofill sends a keydown that has neither.
  const isKey = [event.key, event.code].some((name: string | undefined) => name?.toLowerCase() === key);
  const isHeld = MODIFIERS.every((modifier) => event[`${modifier}Key`] === modifiers.includes(modifier));
  return isKey && isHeld && !event.repeat && !isTyping(event);
}

function isTyping(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  const isField = target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea'));
  return isField && event.key.length === 1 && !event.ctrlKey && !event.altKey && !event.metaKey;
}
