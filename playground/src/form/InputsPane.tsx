import { Plus } from "lucide-preact";
import type { JSX } from "preact";

import { ProblemCard } from "../findings/ProblemCard";
import { fitLaunch } from "../job/fit";
import * as toml from "../job/toml";
import type { Table } from "../job/toml";
import { analysis } from "../state/analysis";
import { chooseJob, job, project, setJob, signature } from "../state/workspace";
import { Button } from "../ui/Button";
import { Choice } from "../ui/fields";
import { Launch } from "./Launch";
import { Settings } from "./Settings";

/** Any more are only in the job's own tab. */
const MOST_LAUNCHES = 50;

const SCALARS = "char uchar short ushort int uint long ulong half float double".split(" ");

/** Another launch: of a kernel that has none yet, if there is one, and over the same range as the last. */
function addLaunch(to: Table): void {
  const launches = toml.tables(to.launch);
  const kernels = signature.value?.kernels ?? [];
  const used = launches.map((launch) => toml.kernelOf(launch, signature.value));
  const kernel = kernels.find((it) => !used.includes(it)) ?? used.at(-1);
  const { global, groups, local } = launches.at(-1) ?? {};
  const longer = { ...to, launch: [...launches, { global, groups, local }] };
  if (kernel) setJob(fitLaunch(longer, launches.length, kernel, undefined, 1));
}

export function InputsPane(): JSX.Element {
  const current = job.value;
  const jobs = [...project.value.files.keys()].filter((name) => /\.toml$/i.test(name));
  const mistake = analysis.value?.mistake;
  return (
    <section class="pane inputs" aria-label="Inputs">
      <header>
        <h2>Inputs</h2>
        {jobs.length > 1 && <Choice label="Job" value={project.value.job} options={jobs} onChoose={chooseJob} />}
        {current && <Button label="Add a launch" icon={Plus} look="quiet" onClick={() => addLaunch(current)} />}
      </header>
      <div class="scrolls">
        {current &&
          toml
            .tables(current.launch)
            .slice(0, MOST_LAUNCHES)
            .map((_, index) => <Launch key={index} job={current} index={index} />)}
        {current && <Settings job={current} />}
      </div>
      <div class="mistake" role="status">
        {mistake && <ProblemCard problem={mistake} files={analysis.value?.files} isBrief />}
      </div>
      <datalist id="types">
        {[...SCALARS, "uchar4", "float2", "float4", "bytes"].map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
    </section>
  );
}
