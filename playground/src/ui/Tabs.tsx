import type { ComponentChildren, JSX } from "preact";

interface Props<T> {
  label: string;
  look: "tabs" | "segments";
  tabs: readonly (readonly [T, ComponentChildren])[];
  chosen: T;
  onChoose: (tab: T) => void;
}

/** A row of tabs, which is one stop of the tab key, and in which the arrows move. */
export function Tabs<T extends string>({ label, look, tabs, chosen, onChoose }: Props<T>): JSX.Element {
  const move = (event: KeyboardEvent, from: number): void => {
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const buttons = [...((event.target as HTMLElement).parentElement?.querySelectorAll("button") ?? [])];
    const button = buttons.at(to % buttons.length);
    button?.focus();
    button?.click();
  };
  return (
    <div class={look} role="tablist" aria-label={label}>
      {tabs.map(([tab, content], index) => (
        <button
          key={tab}
          type="button"
          role="tab"
          aria-selected={tab === chosen}
          tabIndex={tab === chosen ? 0 : -1}
          onClick={() => onChoose(tab)}
          onKeyDown={(event) => move(event, index)}
        >
          {content}
        </button>
      ))}
    </div>
  );
}
