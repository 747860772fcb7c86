import { X } from "lucide-preact";
import type { JSX } from "preact";

import type { Id } from "../engine/protocol";
import { across, command, type Session, watched } from "../state/debugging";
import { Button } from "../ui/Button";
import { triple } from "../ui/words";

/** Calls `onEnter` with what was typed, and empties itself. */
function Entry({
  label,
  placeholder,
  onEnter,
}: {
  label: string;
  placeholder: string;
  onEnter: (text: string) => void;
}): JSX.Element {
  const enter = ({ key, currentTarget }: KeyboardEvent & { currentTarget: HTMLInputElement }): void => {
    const text = currentTarget.value.trim();
    if (key !== "Enter" || !text) return;
    currentTarget.value = "";
    onEnter(text);
  };
  return (
    <input
      type="text"
      aria-label={label}
      placeholder={placeholder}
      spellcheck={false}
      autocapitalize="off"
      onKeyDown={enter}
    />
  );
}

function follow(typed: string): void {
  const [x = 0, y = 0, z = 0] = typed.match(/\d+/g)?.map(Number) ?? [];
  command({ kind: "follow", item: [x, y, z] });
}

export function Variables({ session: { stop, before } }: { session: Session }): JSX.Element {
  const idOf = ({ items, focus }: Session["stop"]): Id => items[focus]?.id ?? [0, 0, 0];
  const old = before && idOf(before).join() === idOf(stop).join() ? [...before.variables, ...before.watched] : [];
  // Local memory has its own grid, and a parameter that points to its own buffer is no news.
  const own = stop.variables.filter(({ name, value }) => {
    return value !== `&${name}` && !stop.local_memory.some((memory) => memory.name === name);
  });
  const rows = [...own, ...stop.watched];
  return (
    <article class="card variables" aria-label="Variables">
      <header>
        <h3>Work-item {triple(idOf(stop))}</h3>
        <Entry label="Go to the work-item with this global id" placeholder="Go to x, y, z" onEnter={follow} />
      </header>
      {stop.calls.length > 1 && (
        <div class="calls" role="group" aria-label="Calls">
          {stop.calls
            .map(({ name, place }, level) => (
              <button
                key={level}
                type="button"
                aria-pressed={level === stop.level}
                onClick={() => command({ kind: "level", level })}
              >
                <code>{name}</code> line {place.line}
              </button>
            ))
            .reverse()}
        </div>
      )}
      <ul>
        {rows.map(({ name, value }, index) => {
          const was = old.find((it) => it.name === name)?.value;
          const isWatched = index >= own.length;
          return (
            <li key={`${index} ${name}`} class={value.length + name.length > 24 ? "long" : ""}>
              <button
                type="button"
                aria-pressed={across.value === name}
                title={`Show ${name} for the whole group`}
                onClick={() => (across.value = across.value === name ? "" : name)}
              >
                <code>{name}</code>
                <code class={was !== undefined && was !== value ? "changed" : ""}>{value}</code>
              </button>
              {isWatched && (
                <Button
                  label={`Stop watching ${name}`}
                  icon={X}
                  shows="icon"
                  look="quiet"
                  onClick={() => (watched.value = watched.value.filter((it) => it !== name))}
                />
              )}
            </li>
          );
        })}
      </ul>
      <Entry
        label="Watch an expression"
        placeholder="Watch an expression, such as a[i] & 3"
        onEnter={(text) => (watched.value = [...new Set([...watched.value, text])])}
      />
    </article>
  );
}
