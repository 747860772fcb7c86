import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { Printed } from "../results/Results";
import type { Activity } from "../state/runs";
import { round } from "../state/verdict";
import { Words } from "../ui/messages";
import { grouped } from "../ui/words";

/** A shorter job shows no progress, so that the old results give way to the new without a jump. */
const PATIENCE_MS = 200;

export function Working({ activity }: { activity: Activity }): JSX.Element | null {
  const [slow, setSlow] = useState<Activity | undefined>(undefined);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(activity), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [activity]);
  if (slow !== activity) return null;

  const progress = activity.progress.value;
  const doing = progress
    ? `Running \`${progress.kernel}\`: ${grouped(progress.done)} of ${grouped(progress.total)} work-items are done`
    : "Building…";
  return (
    <>
      <label class="card working">
        <span>
          <Words text={activity.tab === "verdict" ? `Round ${round.value + 1}. ${doing}` : doing} />
        </span>
        <progress max={progress?.total ?? 1} value={progress?.done ?? 0} />
      </label>
      <Printed text={activity.printed.value} />
    </>
  );
}
