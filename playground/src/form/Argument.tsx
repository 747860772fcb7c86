import type { JSX } from "preact";

import type { Param } from "../engine/protocol";
import { spareBuffers } from "../job/fit";
import * as toml from "../job/toml";
import type { Table, Value } from "../job/toml";
import { Choice } from "../ui/fields";
import { BufferFields } from "./BufferFields";
import { NumberField, oneOf } from "./NumberField";

const CHANNELS = "unorm8 unorm16 snorm8 snorm16 uint8 uint16 uint32 sint8 sint16 sint32 half float".split(" ");
const ADDRESSING = ["clamp-to-edge", "clamp", "repeat", "mirrored-repeat", "none"];

interface Props {
  job: Table;
  param: Param;
  value: Value | undefined;
  set: (value: Value) => void;
}

function Sampler({ param: { name }, value, set }: Props): JSX.Element {
  const sampler = toml.table(toml.table(value).sampler);
  const change = (changes: Table): void => set({ sampler: { ...sampler, ...changes } });
  return (
    <>
      <Choice
        label="Coordinates"
        of={name}
        value={sampler.normalized ? "0 to 1" : "pixels"}
        options={["pixels", "0 to 1"]}
        onChoose={(chosen) => change({ normalized: chosen !== "pixels" })}
      />
      <Choice
        label="Addressing"
        of={name}
        value={toml.text(sampler.addressing) || "clamp-to-edge"}
        options={ADDRESSING}
        onChoose={(addressing) => change({ addressing })}
      />
      <Choice
        label="Filter"
        of={name}
        value={toml.text(sampler.filter) || "nearest"}
        options={["nearest", "linear"]}
        onChoose={(filter) => change({ filter })}
      />
    </>
  );
}

function Memory({ job, param, value, set }: Props): JSX.Element {
  const name = toml.bufferName(value);
  const image = param.kind === "image" ? toml.table(value) : undefined;
  const canChoose = name !== param.name || toml.tables(job.launch).length > 1 || spareBuffers(job).length > 0;
  return (
    <>
      {canChoose && (
        <Choice
          label="Buffer"
          of={param.name}
          value={name ?? "none"}
          options={Object.keys(toml.table(job.buffers))}
          onChoose={(chosen) => set(image ? { ...image, image: chosen } : chosen)}
        />
      )}
      {image && (
        <Choice
          label="Channels"
          of={param.name}
          value={toml.text(image.channel)}
          options={[["", "auto"], ...CHANNELS]}
          onChoose={(channel) => set({ ...image, channel: channel || undefined })}
        />
      )}
      {name !== undefined && toml.own(job.buffers, name) && <BufferFields key={name} job={job} name={name} />}
    </>
  );
}

function Fields(props: Props): JSX.Element {
  const { param, value, set } = props;
  switch (param.kind) {
    case "buffer":
    case "image":
      return <Memory {...props} />;
    case "sampler":
      return <Sampler {...props} />;
    case "local":
      return (
        <NumberField
          label="Bytes for each group"
          of={param.name}
          takes="integer"
          value={toml.table(value).local}
          onRead={(local) => set({ local: local ?? 0n })}
        />
      );
    case "value":
      return (
        <NumberField
          label={param.count > 1 ? `${param.count} numbers` : "Value"}
          of={param.name}
          size={param.count > 2 ? "long" : "medium"}
          takes={param.count > 1 ? "list" : oneOf(param.type)}
          value={value}
          onRead={(read) => set(read ?? [])}
        />
      );
  }
}

/** One parameter of a kernel, and the fields for its argument. */
export function Argument(props: Props): JSX.Element {
  const { name, declaration, kind, count, members } = props.param;
  const layout = kind === "buffer" && members.length > 1 ? members.map((it) => `${it.type} ${it.name}`) : [];
  return (
    <div class={`row ${kind === "value" && count <= 2 ? "scalar" : ""}`} role="group" aria-label={name}>
      <div class="subject">
        <code>{name}</code>
        <span>{declaration.endsWith(` ${name}`) ? declaration.slice(0, -name.length) : declaration}</span>
        {layout.length > 0 && <span>{`{ ${layout.slice(0, 12).join("; ")}${layout.length > 12 ? "; …" : ""} }`}</span>}
      </div>
      <div class="fields">
        <Fields {...props} />
      </div>
    </div>
  );
}
