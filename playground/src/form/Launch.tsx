import { Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import type { Kernel } from "../engine/protocol";
import { globalSize, product } from "../job/defaults";
import { fitLaunch, pruned } from "../job/fit";
import { withExtent } from "../job/resize";
import * as toml from "../job/toml";
import type { Table, Value } from "../job/toml";
import { analysis } from "../state/analysis";
import { dimensions, job as currentJob, setJob, signature } from "../state/workspace";
import { Button } from "../ui/Button";
import { Choice } from "../ui/fields";
import { counted } from "../ui/words";
import { Argument } from "./Argument";
import { NumberField } from "./NumberField";

/** `1,024 work-items in 16 groups`, as far as that is known. */
export function rangeSummary(launch: Table, kernel: Kernel | undefined): string {
  const global = globalSize(launch, kernel);
  const local = launch.local === undefined ? kernel?.local : toml.sizes(launch.local);
  if (global.length === 0 || !Number.isSafeInteger(product(global))) return "";
  const groups = local && product(global.map((size, axis) => Math.ceil(size / (local[axis] ?? 1))));
  const items = counted(product(global), "work-item");
  return groups && Number.isFinite(groups) ? `${items} in ${counted(groups, "group")}` : items;
}

export function Launch({ job, index }: { job: Table; index: number }): JSX.Element {
  const launches = toml.tables(job.launch);
  const launch = launches[index] ?? {};
  const kernels = signature.value?.kernels ?? [];
  const kernel = toml.kernelOf(launch, signature.value);
  const args = kernel ? toml.argumentsOf(launch, kernel) : [];
  const set = (next: Table): void => setJob(toml.withLaunch(job, index, next));
  const title = launches.length > 1 ? `launch ${index + 1}` : "the launch";

  const choose = (name: string): void => {
    const next = kernels.find((it) => it.name === name);
    if (next) setJob(pruned(fitLaunch(job, index, next, kernel, dimensions.value)));
  };
  const extent = launch.groups === undefined ? "global" : "groups";
  // Each keystroke starts from the job as it was before the first, since the sizes on the way mean nothing.
  const typing = useRef<{ from: Table; shapes: Map<string, number[]>; made: Table | undefined }>(undefined);
  const resize = (size: Value | undefined): void => {
    const found = new Map(analysis.value?.buffers.map(({ name, shape }) => [name, shape]));
    const { from, shapes } = typing.current?.made === job ? typing.current : { from: job, shapes: found };
    setJob(withExtent(from, signature.value, index, { [extent]: size ?? [] }, shapes));
    typing.current = { from, shapes, made: currentJob.value };
  };
  return (
    <div class="launch" role="group" aria-label={title}>
      <div class="row range">
        <div class="subject">
          <strong>{launches.length > 1 ? `Launch ${index + 1}` : "Launch"}</strong>
          <span>{rangeSummary(launch, kernel)}</span>
        </div>
        <div class="fields">
          <Choice
            label="Kernel"
            of={title}
            value={kernel?.name ?? toml.text(launch.kernel)}
            options={kernels.map(({ name }) => name)}
            onChoose={choose}
          />
          <NumberField
            label={extent === "global" ? "Global size" : "Groups"}
            of={title}
            takes="sizes"
            value={launch[extent]}
            placeholder="x × y × z"
            onRead={resize}
          />
          {kernel?.local && launch.local === undefined ? (
            <div class="field">
              <span>Local size</span>
              <output title="The module fixes it">{kernel.local.join(" × ")}</output>
            </div>
          ) : (
            <NumberField
              label="Local size"
              of={title}
              takes="sizes"
              value={launch.local}
              placeholder="any"
              onRead={(local) => set({ ...launch, local })}
            />
          )}
          {launches.length > 1 && (
            <Button
              label={`Remove ${title}`}
              icon={Trash2}
              shows="icon"
              look="quiet"
              onClick={() => setJob(pruned({ ...job, launch: launches.toSpliced(index, 1) }))}
            />
          )}
        </div>
      </div>
      {kernel?.params.map((param, position) => (
        <Argument
          key={param.name}
          job={job}
          param={param}
          value={args[position]}
          set={(value) => set(toml.withArguments(launch, kernel, args.toSpliced(position, 1, value)))}
        />
      ))}
    </div>
  );
}
