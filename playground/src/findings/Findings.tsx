import type { JSX } from "preact";

import { problemsOf, type Result } from "../state/runs";
import { Banner } from "../ui/messages";
import { counted } from "../ui/words";
import { Problems } from "./Problems";

export function Findings({ result }: { result: Result }): JSX.Element {
  const { ending } = result;
  const isClean = problemsOf(ending).length === 0 && !ending.was_stopped;
  return (
    <>
      {isClean && (
        <Banner tone="good">
          <strong>No findings{ending.has_expectations && ", and every expectation is met"}.</strong>
          <p class="faint">These inputs show no data race, stray access, unset value or divergent barrier.</p>
        </Banner>
      )}
      {ending.findings.length > 1 && (
        <p class="faint">{counted(ending.findings.length, "finding")}. Choose one to see it in the source.</p>
      )}
      <Problems result={result} />
    </>
  );
}
