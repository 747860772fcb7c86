/** Opening files, by a button or by dropping them on the page. */

import { FolderOpen } from "lucide-preact";
import type { JSX } from "preact";

import { complain } from "../state/notices";
import { adopt } from "../state/route";
import { FileButton } from "../ui/FileButton";
import { projectOf } from "../work/uploads";

function openFiles(files: readonly File[]): void {
  projectOf(files).then(adopt).catch(complain);
}

export function OpenButton({ shows }: { shows: "label" | "wide" }): JSX.Element {
  return (
    <FileButton
      label="Open"
      icon={FolderOpen}
      shows={shows}
      multiple
      onFiles={openFiles}
      hint="Open a .cl or .spv file, a job with its files, or a zip"
      {...(shows === "wide" && { look: "quiet" })}
    />
  );
}

export function acceptDrops(): void {
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
  });
  const drop = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    openFiles([...(event.dataTransfer?.files ?? [])]);
  };
  // Before the editor, which would paste the file.
  addEventListener("drop", drop, { capture: true });
}
