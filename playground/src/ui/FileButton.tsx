import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { Button } from "./Button";

interface Props extends Omit<Parameters<typeof Button>[0], "onClick"> {
  accept?: string;
  multiple?: boolean;
  onFiles: (files: [File, ...File[]]) => void;
}

/** A button that asks for files. */
export function FileButton({ accept, multiple, onFiles, ...button }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        onChange={({ currentTarget }) => {
          const [first, ...others] = currentTarget.files ?? [];
          currentTarget.value = "";
          if (first) onFiles([first, ...others]);
        }}
      />
    </>
  );
}
