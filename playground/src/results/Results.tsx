import type { JSX } from "preact";

import { Problems } from "../findings/Problems";
import * as toml from "../job/toml";
import { MAX_PRINTED, problemsOf, type Result } from "../state/runs";
import { Banner } from "../ui/messages";
import { duration, grouped } from "../ui/words";
import { textOf } from "../work/project";
import { BufferCard } from "./BufferCard";

const MOST_BUFFERS = 50;

export function Printed({ text }: { text: string }): JSX.Element | null {
  if (!text) return null;
  return (
    <article class="card" aria-label="Printed text">
      <header>
        <h3>Printed text</h3>
        {text.length >= MAX_PRINTED && <span class="faint">The first {grouped(MAX_PRINTED)} characters</span>}
      </header>
      <pre class="printed" tabIndex={0}>
        {text.slice(0, MAX_PRINTED)}
      </pre>
    </article>
  );
}

/** The buffers that a job left, with those that its kernels write first. */
export function Buffers({ result: { project, ending } }: { result: Result }): JSX.Element {
  const job = toml.readJob(textOf(project, project.job)) ?? {};
  const written = toml.writtenBuffers(job, project.basis);
  const shown = toml.tables(job.output).map(({ buffer }) => buffer);
  const declared = (name: string): toml.Table => toml.table(toml.own(job.buffers, name));
  const photos = ending.buffers.filter(({ name }) => /\.png$/i.test(toml.text(declared(name).file)));
  const rank = (name: string): number => (shown.includes(name) ? 0 : written.includes(name) ? 1 : 2);
  return (
    <>
      {ending.buffers
        .toSorted((a, b) => rank(a.name) - rank(b.name))
        .slice(0, MOST_BUFFERS)
        .map((buffer) => (
          <BufferCard
            key={buffer.name}
            buffer={buffer}
            declared={declared(buffer.name)}
            isPhoto={photos.some(({ type, shape }) => type === buffer.type && shape.join() === buffer.shape.join())}
            isWritten={written.includes(buffer.name)}
          />
        ))}
      {ending.buffers.length > MOST_BUFFERS && (
        <Banner tone="info">Only the first {MOST_BUFFERS} buffers are shown.</Banner>
      )}
    </>
  );
}

export function Results({ result }: { result: Result }): JSX.Element {
  const { ending, printed } = result;
  return (
    <>
      {problemsOf(ending).length === 0 && !ending.was_stopped && (
        <Banner tone="good">
          Ran in {duration(ending.milliseconds)}
          {ending.has_expectations && ", and every expectation is met"}.
        </Banner>
      )}
      <Problems result={result} />
      <Printed text={printed} />
      <Buffers result={result} />
    </>
  );
}
