/** The rows of the form that are about the whole job. */

import { Trash2 } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import { readNumbers, showNumbers } from "../job/numbers";
import * as toml from "../job/toml";
import type { Table } from "../job/toml";
import { analysis } from "../state/analysis";
import { moduleName, setJob } from "../state/workspace";
import { Button } from "../ui/Button";
import { Field } from "../ui/fields";
import { Words } from "../ui/messages";

function Row({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="row" role="group" aria-label={title}>
      <div class="subject">
        <strong>{title}</strong>
      </div>
      <div class="fields">{children}</div>
    </div>
  );
}

export function Settings({ job }: { job: Table }): JSX.Element {
  const constants = analysis.value?.constants ?? [];
  const given = toml.table(job.constants);
  const expected = toml.tables(job.expect);
  const subjects = expected.map((it) => (it.buffer ? `\`${toml.text(it.buffer)}\`` : Object.keys(it).join(" ")));
  return (
    <div class="launch">
      {constants.length > 0 && (
        <Row title="Specialisation">
          {constants.map(({ id, name, default: usual }) => {
            const key = toml.own(given, name) === undefined ? id : name;
            return (
              <Field
                key={id}
                label={name || `Constant ${id}`}
                placeholder={usual ?? "default"}
                value={showNumbers(given[key])}
                onInput={(typed) => setJob({ ...job, constants: { ...given, [key]: readNumbers(typed) } })}
              />
            );
          })}
        </Row>
      )}
      {/\.cl$/i.test(moduleName.value) && (
        <Row title="Build">
          <Field
            label="Options"
            size="long"
            placeholder="-D N=4 -cl-std=CL2.0"
            value={toml.text(job.options)}
            onInput={(typed) => setJob({ ...job, options: typed || undefined })}
          />
        </Row>
      )}
      {expected.length > 0 && (
        <Row title="Expectations">
          <span class="remark">
            <Words text={`The job checks ${[...new Set(subjects)].join(", ")}.`} />
          </span>
          <Button
            label="Remove the expectations"
            icon={Trash2}
            shows="icon"
            look="quiet"
            onClick={() => setJob({ ...job, expect: undefined })}
          />
        </Row>
      )}
    </div>
  );
}
