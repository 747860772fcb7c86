import { Upload } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { kindOf, KINDS, NO_CONTENTS, ZEROS } from "../job/contents";
import { showNumbers } from "../job/numbers";
import * as toml from "../job/toml";
import type { Table, Value } from "../job/toml";
import { analysis } from "../state/analysis";
import { complain } from "../state/notices";
import { project, setJob } from "../state/workspace";
import { Choice, Field } from "../ui/fields";
import { FileButton } from "../ui/FileButton";
import { type Contents as Held, normalPath } from "../work/project";
import { loadFile, reread } from "./load";
import { NumberField, oneOf } from "./NumberField";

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
      <NumberField
        label="Skip rows"
        of={name}
        size="short"
        placeholder="auto"
        takes="integer"
        value={csv.skip_rows}
        onRead={(rows) => setCsv({ skip_rows: rows })}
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
    const changes = (read: Value | undefined): Table =>
      kind === "fill" ? { fill: read ?? 0n } : { values: toml.items(read), ...toml.shaped(undefined) };
    return (
      <NumberField
        label="Numbers"
        of={name}
        size={kind === "fill" ? "medium" : "long"}
        takes="list"
        value={buffer[kind]}
        onRead={(read) => set(changes(read))}
      />
    );
  }
  const settings = toml.table(buffer[kind]);
  return (
    <>
      {KINDS[kind]?.settings?.map(([key, label, usual]) => (
        <NumberField
          key={key}
          label={label}
          of={name}
          size="short"
          placeholder={usual}
          takes={oneOf(buffer.type)}
          value={settings[key]}
          onRead={(read) => set({ [kind]: { ...settings, [key]: read } })}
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
  const kind = kindOf(buffer);
  const shape = analysis.value?.buffers.find((it) => it.name === name)?.shape;
  const size = buffer.shape ?? buffer.len;
  const length = useRef(size ?? 16n);

  // The arrow keys choose each kind that they pass, so one that is left is kept, to come back as it was.
  const left = useRef(new Map<string, { buffer: Table; file: [string, Held] | undefined }>()).current;
  const choose = (next: string): void => {
    const path = normalPath(toml.text(buffer.file));
    const held = project.value.files.get(path);
    left.set(kind, { buffer, file: held === undefined ? undefined : [path, held] });
    const former = left.get(next);
    // A list that was only passed through has no say in the size.
    const isPassed = kind === "values" && showNumbers(buffer.values) === showNumbers(KINDS.values?.initial);
    if (!isPassed) length.current = size ?? toml.ofSizes(shape ?? [16]);
    const sized = toml.shaped(KINDS[next]?.isData ? (former?.buffer.shape ?? former?.buffer.len) : length.current);
    const contents = { [next]: former ? former.buffer[next] : KINDS[next]?.initial, csv: former?.buffer.csv };
    setJob(toml.withBuffer(job, name, { ...buffer, ...NO_CONTENTS, ...sized, ...contents }), former?.file);
  };
  const options = Object.entries(KINDS).flatMap(([key, { label, initial }]): [string, string][] => {
    const given = key === kind ? buffer : left.get(key)?.buffer;
    return given || initial !== undefined ? [[key, toml.text(given?.file) || label]] : [];
  });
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
      <NumberField
        label={(size === undefined ? shape : toml.items(size))?.length === 2 ? "Rows × columns" : "Elements"}
        of={name}
        takes="sizes"
        value={size}
        placeholder={shape?.join(" × ") ?? ""}
        onRead={(read) => set(toml.shaped(read))}
      />
      <Choice label="Contents" of={name} value={kind} options={[[ZEROS, "Zeros"], ...options]} onChoose={choose} />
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
