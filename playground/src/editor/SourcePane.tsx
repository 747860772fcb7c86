import { computed } from "@preact/signals";
import type { JSX } from "preact";

import type { Problem } from "../engine/protocol";
import { analysis } from "../state/analysis";
import { documents, reveal, shownDocument } from "../state/documents";
import { chosenFile, origin, project } from "../state/workspace";
import { ToneIcon, Words } from "../ui/messages";
import { Tabs } from "../ui/Tabs";
import { counted } from "../ui/words";
import { Editor } from "./Editor";
import { overlay } from "./overlay";

const LISTED = 50;

const problems = computed(() => {
  const { problems: found = [], mistake } = analysis.value ?? {};
  return mistake ? [...found, mistake] : found;
});

function Row({ problem: { severity, message, help, marks } }: { problem: Problem }): JSX.Element {
  const [mark] = marks;
  return (
    <li>
      <button type="button" onClick={() => reveal(mark, true)}>
        <ToneIcon tone={severity} />
        <span class="message">
          <Words text={message} />
          {help && (
            <span class="faint">
              {" — "}
              <Words text={help} />
            </span>
          )}
        </span>
        {mark && <span class="faint place">{`${mark.file}:${mark.line}`}</span>}
      </button>
    </li>
  );
}

function Status(): JSX.Element {
  const found = analysis.value;
  const errors = found?.problems.filter(({ severity }) => severity === "error").length ?? 0;
  const warnings = (found?.problems.length ?? 0) - errors;
  const counts = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean);
  return (
    <div class="status">
      <span role="status" class="build">
        {found && <ToneIcon tone={errors || !found.hasBuilt ? "error" : warnings ? "warning" : "good"} />}
        {found ? counts.join(", ") || (found.hasBuilt ? "Builds" : "Not built") : "Compiling…"}
      </span>
      <span id="editor-keys" class="keys">
        <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs · <kbd>F9</kbd> sets a breakpoint · <kbd>Esc</kbd> <kbd>Tab</kbd> leaves
      </span>
    </div>
  );
}

export function SourcePane(): JSX.Element {
  const document = shownDocument.value;
  const name = document?.name ?? "";
  const isCurrent = analysis.value?.files.get(name) === project.value.files.get(name);
  // The form says what is wrong with the job, unless the job is itself being edited.
  const listed = name === project.value.job ? problems.value : (analysis.value?.problems ?? []);
  return (
    <section class="pane source" aria-label="Source">
      <header>
        <Tabs
          label="Files"
          look="tabs"
          tabs={documents.value.map((it) => [it.name, it.name] as const)}
          chosen={name}
          onChoose={(chosen) => (chosenFile.value = chosen)}
        />
        {document?.isReadOnly && <span class="chip">Read-only</span>}
      </header>
      {document && (
        <Editor
          key={origin.value.key}
          document={document}
          problems={isCurrent ? problems.value : undefined}
          annotations={overlay.value}
        />
      )}
      {listed.length > 0 && (
        <ul class="problems" aria-label="Problems">
          {listed.slice(0, LISTED).map((problem, index) => (
            <Row key={index} problem={problem} />
          ))}
        </ul>
      )}
      <Status />
    </section>
  );
}
