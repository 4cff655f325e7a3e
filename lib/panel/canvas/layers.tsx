import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Bodies } from '../../inspector/world/types.js';

/** Gives each layer its colour in the order first seen, so that it keeps that colour when another empties. */
export function useLayerColors(colors: readonly string[]): (name: string) => string {
  const seen = useRef(new Map<string, number>()).current;
  return (name) => colors[(seen.get(name) ?? seen.set(name, seen.size).size - 1) % colors.length];
}

interface SwitchProps {
  layers: readonly Bodies[];
  hidden: readonly string[];
  colorOf(layer: Bodies): string;
  onChange(hidden: string[]): void;
}

export function LayerSwitches({ layers, hidden, colorOf, onChange }: SwitchProps): JSX.Element {
  const toggle = (name: string): void =>
    onChange(hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name]);
  return (
    <>
      {layers.map((layer) => (
        <label key={`${layer.isDebug} ${layer.name}`} class="layer">
          <input
            type="checkbox"
            style={{ accentColor: colorOf(layer) }}
            checked={!hidden.includes(layer.name)}
            onChange={() => toggle(layer.name)}
          />
          {layer.name} <span class="dim">{layer.bodies.length}</span>
        </label>
      ))}
    </>
  );
}
