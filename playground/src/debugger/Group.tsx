/** What the work-items of a group hold, and what they share. */

import type { JSX } from "preact";

import type { LocalMemory } from "../engine/debugger";
import { across, command, type Session } from "../state/debugging";
import { Field } from "../ui/fields";
import { Words } from "../ui/messages";
import { capitalised, counted, grouped, triple } from "../ui/words";
import { Grid } from "./Grid";

export function Group({ session: { stop } }: { session: Session }): JSX.Element {
  const { items, group, focus } = stop;
  const values = typeof stop.across === "string" ? undefined : stop.across;
  const row = items.findIndex(({ id }) => id[1] !== items[0]?.id[1] || id[2] !== items[0].id[2]);
  const cells = items.map(({ id, place, is_active }, index) => {
    const text = values ? (values[index] ?? null) : String(index);
    const state = place ? `${is_active ? "runs" : "waits at"} line ${place.line}` : "has not started";
    const title = `Work-item ${triple(id)} ${state}${values ? `: ${text ?? "unset"}` : ""}`;
    return { text, title, classes: is_active ? "running" : "waiting" };
  });
  const follow = (index: number): void => {
    const item = items[index];
    if (item) command({ kind: "follow", item: item.id });
  };
  return (
    <article class="card group" aria-label="Work-group">
      <header>
        <h3>Work-group {triple(group)}</h3>
        <Field
          label="Show"
          size="long"
          placeholder="an expression"
          value={across.value}
          onInput={(typed) => (across.value = typed)}
        />
      </header>
      {across.value && typeof stop.across === "string" && (
        <p class="faint">
          <Words text={capitalised(stop.across)} />
        </p>
      )}
      <Grid
        label="Work-items. The arrow keys follow another"
        cells={cells}
        columns={row > 0 ? row : null}
        chosen={focus}
        onChoose={follow}
      />
      <footer class="legend">
        <span class="faint">{values ? "Click one to follow it" : "By local id. Click one to follow it"}</span>
        <span>
          <i class="running" /> Running
        </span>
        <span>
          <i class="waiting" /> Waiting
        </span>
        <span>
          <i aria-current="true" /> Followed
        </span>
      </footer>
    </article>
  );
}

export function Shared({ memory, session }: { memory: LocalMemory; session: Session }): JSX.Element {
  const { name, values, columns, length } = memory;
  const { before, stop } = session;
  const old =
    before?.group.join() === stop.group.join() ? before.local_memory.find((it) => it.name === name) : undefined;
  const cells = values.map((text, index) => {
    const was = old?.values[index];
    const isChanged = was !== undefined && was !== text;
    const at = columns ? `[${Math.floor(index / columns)}][${index % columns}]` : `[${index}]`;
    const title = `${name}${at} = ${text ?? "unset"}${isChanged ? `, and was ${was ?? "unset"}` : ""}`;
    return { text, title, classes: isChanged ? "changed" : "" };
  });
  return (
    <article class="card" aria-label={`Local memory ${name}`}>
      <header>
        <h3>
          <code>{name}</code>
        </h3>
        <span class="faint">
          Local memory, {values.length < length && `the first ${grouped(values.length)} of `}
          {counted(length, "element")}
        </span>
      </header>
      <Grid label={name} cells={cells} columns={columns} />
      <footer class="legend">
        <span>
          <i class="changed" /> Changed by the last move
        </span>
        <span>
          <i class="unset">?</i> Unset
        </span>
      </footer>
    </article>
  );
}
