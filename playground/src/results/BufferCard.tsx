import { Download } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Buffer } from "../engine/task";
import { jobOf } from "../form/load";
import * as toml from "../job/toml";
import { analyst } from "../state/analysis";
import { complain } from "../state/notices";
import { Button } from "../ui/Button";
import { Tabs } from "../ui/Tabs";
import { offer } from "../work/archive";
import { type Contents, plainName } from "../work/project";
import { Picture } from "./Picture";
import { frameOf } from "./pixels";
import { Plot } from "./Plot";
import { Table } from "./Table";

type View = "Picture" | "Plot" | "Table";

interface Props {
  buffer: Buffer;
  /** Its table in the job that ran. */
  declared: toml.Table;
  isWritten: boolean;
  /** Whether it has the type and the shape of a picture that was loaded. */
  isPhoto: boolean;
}

/** Has the job crate write the file, as it would for the command. */
async function download({ buffer, declared: { type, packed } }: Props, ending: string): Promise<void> {
  const name = `${plainName(buffer.name)}.${ending}`;
  const job = jobOf({ type, packed, file: "data.bin", ...toml.shaped(toml.ofSizes(buffer.shape)) });
  const files = new Map<string, Contents>().set("job.toml", job).set("data.bin", buffer.bytes);
  const { answer, attachments } = await analyst.call("encode", { job: "job.toml", name }, files);
  analyst.trim();
  if (answer.problem) throw new Error(answer.problem.message);
  offer(name, attachments[0] ?? "");
}

export function BufferCard(props: Props): JSX.Element {
  const { buffer, isWritten } = props;
  const frame = frameOf(buffer);
  const length = buffer.bytes.length / buffer.size;
  const views: View[] = [...(frame ? ["Picture" as const] : []), ...(length > 1 ? ["Plot" as const] : []), "Table"];
  const [chosen, setChosen] = useState<View | undefined>(undefined);
  const usual = length > (frame ? 256 : 64) ? views[0] : "Table";
  const view = views.find((it) => it === (chosen ?? usual)) ?? "Table";
  const isPng = frame && /^(uchar|ushort|half|float|double)/.test(buffer.type);
  const endings = [...(isPng ? ["png"] : []), "csv", buffer.type === "struct" ? "bin" : "npy"];
  return (
    <article class="card buffer" aria-label={buffer.name}>
      <header>
        <h3>
          <code>{buffer.name}</code>
        </h3>
        <span class="faint">{`${buffer.type}[${buffer.shape.join("][")}]${isWritten ? "" : " · input"}`}</span>
        <Tabs
          label={`View of ${buffer.name}`}
          look="segments"
          tabs={views.map((it) => [it, it] as const)}
          chosen={view}
          onChoose={setChosen}
        />
      </header>
      {view === "Picture" && frame && <Picture buffer={buffer} frame={frame} isPhoto={props.isPhoto} />}
      {view === "Plot" && <Plot buffer={buffer} />}
      {view === "Table" && <Table buffer={buffer} />}
      <footer role="group" aria-label={`Download ${buffer.name}`}>
        {endings.map((ending) => (
          <Button
            key={ending}
            label={ending.toUpperCase()}
            icon={Download}
            look="quiet"
            hint={`Download ${buffer.name} as a .${ending} file`}
            onClick={() => void download(props, ending).catch(complain)}
          />
        ))}
      </footer>
    </article>
  );
}
