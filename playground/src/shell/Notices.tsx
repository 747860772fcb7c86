import { X } from "lucide-preact";
import type { JSX } from "preact";

import { dismiss, notices } from "../state/notices";
import { Button } from "../ui/Button";
import { ToneIcon, Words } from "../ui/messages";

export function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map((notice) => (
        <div key={notice.text} class="notice" role={notice.isError ? "alert" : undefined}>
          <ToneIcon tone={notice.isError ? "error" : "info"} />
          <p>
            <Words text={notice.text} />
          </p>
          {notice.undo && (
            <Button
              label="Undo"
              onClick={() => {
                dismiss(notice);
                notice.undo?.();
              }}
            />
          )}
          <Button label="Dismiss" icon={X} shows="icon" look="quiet" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
