import { Upload } from "lucide-preact";
import type { JSX } from "preact";

import { readNumbers, readSizes, showNumbers, showSizes } from "../job/numbers";
import * as toml from "../job/toml";
import type { Table, Value } from "../job/toml";
import { analysis } from "../state/analysis";
import { complain } from "../state/notices";
import { setJob } from "../state/workspace";
import { Choice, Field } from "../ui/fields";
import { FileButton } from "../ui/FileButton";
import { loadFile, NO_CONTENTS, reread } from "./load";

/** Each kind of contents: its label, and what it starts as. */
const CONTENTS: Record<string, [string, Value | undefined]> = {
  zeros: ["Zeros", undefined],
  fill: ["Repeated", 1n],
  range: ["Sequence", {}],
  random: ["Random", { seed: 1n }],
  values: ["Listed", [1n, 2n, 3n, 4n]],
};

/** The settings within a kind of contents: each one's key, label and default. */
const SETTINGS: Record<string, [string, string, string][]> = {
  range: [
    ["start", "Start", "0"],
    ["step", "Step", "1"],
  ],
  random: [
    ["seed", "Seed", "0"],
    ["min", "Least", "auto"],
    ["max", "Most", "auto"],
  ],
};

interface Props {
  name: string;
  buffer: Table;
  set: (changes: Table) => void;
}

function CsvFields({ name, buffer, set }: Props): JSX.Element {
  const csv = toml.table(buffer.csv);
  const columns = (typed: string): Value | undefined => {
    const list = typed.split(",").flatMap((word) => word.trim() || []);
    return list.length > 0 ? list.map((word) => (/^\d+$/.test(word) ? BigInt(word) : word)) : undefined;
  };
  const setCsv = (changes: Table): void => {
    set({ csv: { ...csv, ...changes } });
    reread(name).catch(complain);
  };
  return (
    <>
      <Field
        label="Columns"
        of={name}
        placeholder="all"
        value={showNumbers(csv.columns)}
        onInput={(typed) => setCsv({ columns: columns(typed) })}
      />
      <Field
        label="Skip rows"
        of={name}
        size="short"
        placeholder="auto"
        value={showNumbers(csv.skip_rows)}
        onInput={(typed) => setCsv({ skip_rows: readNumbers(typed) })}
      />
      <Choice
        label="Decimal"
        of={name}
        value={toml.text(csv.decimal)}
        options={[
          ["", "auto"],
          [".", "1.5"],
          [",", "1,5"],
        ]}
        onChoose={(decimal) => setCsv({ decimal: decimal || undefined })}
      />
    </>
  );
}

function Contents({ kind, ...props }: Props & { kind: string }): JSX.Element | null {
  const { name, buffer, set } = props;
  if (kind === "file") return /\.(csv|tsv|txt)$/i.test(toml.text(buffer.file)) ? <CsvFields {...props} /> : null;
  if (kind === "fill" || kind === "values") {
    const read = (typed: string): Value =>
      kind === "fill" ? (readNumbers(typed) ?? 0n) : toml.items(readNumbers(typed));
    return (
      <Field
        label="Numbers"
        of={name}
        size={kind === "fill" ? "medium" : "long"}
        value={showNumbers(buffer[kind])}
        onInput={(typed) => set({ [kind]: read(typed), ...(kind === "values" && toml.shaped(undefined)) })}
      />
    );
  }
  const settings = toml.table(buffer[kind]);
  return (
    <>
      {SETTINGS[kind]?.map(([key, label, usual]) => (
        <Field
          key={key}
          label={label}
          of={name}
          size="short"
          placeholder={usual}
          value={showNumbers(settings[key])}
          onInput={(typed) => set({ [kind]: { ...settings, [key]: readNumbers(typed) } })}
        />
      ))}
    </>
  );
}

/** A struct is written as a list of its fields' types. */
function readType(typed: string): Value {
  const fields = typed.split(",").flatMap((word) => word.trim() || []);
  return typed.includes(",") ? fields : (fields[0] ?? "");
}

export function BufferFields({ job, name }: { job: Table; name: string }): JSX.Element {
  const buffer = toml.table(toml.own(job.buffers, name));
  const set = (changes: Table): void => setJob(toml.withBuffer(job, name, { ...buffer, ...changes }));
  const kind = [...Object.keys(CONTENTS), "file", "hex"].find((key) => buffer[key] !== undefined) ?? "zeros";
  const shape = analysis.value?.buffers.find((it) => it.name === name)?.shape;
  const size = buffer.shape ?? buffer.len;

  const choose = (next: string): void => {
    const sized = toml.shaped(next === "values" ? undefined : (size ?? toml.ofSizes(shape ?? [16])));
    set({ ...NO_CONTENTS, ...sized, [next]: CONTENTS[next]?.[1] });
  };
  const options = Object.entries(CONTENTS).map(([key, [label]]): [string, string] => [key, label]);
  if (kind === "file") options.push(["file", toml.text(buffer.file)]);
  return (
    <>
      <Field
        label="Type"
        of={name}
        size="short"
        list="types"
        value={showNumbers(buffer.type)}
        onInput={(typed) => set({ type: readType(typed) })}
      />
      <Field
        label={(size === undefined ? shape : toml.items(size))?.length === 2 ? "Rows × columns" : "Elements"}
        of={name}
        value={showSizes(size)}
        placeholder={shape?.join(" × ") ?? ""}
        onInput={(typed) => set(toml.shaped(readSizes(typed)))}
      />
      <Choice label="Contents" of={name} value={kind} options={options} onChoose={choose} />
      <Contents kind={kind} name={name} buffer={buffer} set={set} />
      <FileButton
        label="Load"
        name={`Load a file into ${name}`}
        icon={Upload}
        look="quiet"
        hint="Load a picture, a CSV or a .npy file"
        accept="image/*,.csv,.tsv,.txt,.npy,.bin,.raw,.dat"
        onFiles={([file]) => void loadFile(name, file).catch(complain)}
      />
    </>
  );
}
