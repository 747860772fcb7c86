/** The rows of the form that are about the whole job. */

import { Trash2 } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import { spareBuffers, without } from "../job/fit";
import * as toml from "../job/toml";
import type { Table } from "../job/toml";
import { analysis } from "../state/analysis";
import { moduleName, setJob } from "../state/workspace";
import { Button } from "../ui/Button";
import { Field } from "../ui/fields";
import { Words } from "../ui/messages";
import { NumberField } from "./NumberField";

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
      {spareBuffers(job).map((name) => {
        const file = toml.text(toml.table(toml.own(job.buffers, name)).file);
        return (
          <Row key={name} title="Not in use">
            <span class="remark">
              <Words text={`No launch has \`${name}\`${file && `, which holds ${file}`}.`} />
            </span>
            <Button
              label={`Remove ${name}`}
              icon={Trash2}
              shows="icon"
              look="quiet"
              onClick={() => setJob(without(job, [name]))}
            />
          </Row>
        );
      })}
      {constants.length > 0 && (
        <Row title="Specialisation">
          {constants.map(({ id, name, default: usual }) => {
            const key = toml.own(given, name) === undefined ? id : name;
            return (
              <NumberField
                key={id}
                label={name || `Constant ${id}`}
                placeholder={usual ?? "default"}
                takes="number"
                value={given[key]}
                onRead={(read) => setJob({ ...job, constants: { ...given, [key]: read } })}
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
