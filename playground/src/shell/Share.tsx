import { Check, Copy, Link } from "lucide-preact";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { complain } from "../state/notices";
import { project } from "../state/workspace";
import { Button } from "../ui/Button";
import { grouped } from "../ui/words";
import { encodeLink } from "../work/link";

/** Mail and chat programs may cut a link that is longer. */
const SAFE_LENGTH = 4000;

export function Share(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const [link, setLink] = useState("");
  const [isCopied, setCopied] = useState(false);

  const show = async (): Promise<void> => {
    setLink(`${location.href.replace(/#.*/, "")}#/link/${await encodeLink(project.value)}`);
    setCopied(false);
    dialog.current?.showModal();
  };
  const copy = async (): Promise<void> => {
    // A site without HTTPS has no clipboard, and the user copies the selection.
    field.current?.select();
    await navigator.clipboard.writeText(link);
    setCopied(true);
  };
  return (
    <>
      <Button
        label="Share"
        icon={Link}
        shows="wide"
        look="quiet"
        hint="Make a link that holds the kernel and its inputs"
        onClick={() => void show().catch(complain)}
      />
      <dialog ref={dialog} aria-labelledby="share-title">
        <h2 id="share-title">Share this kernel</h2>
        <p>
          The link itself holds the source, the inputs and their files. Nothing is sent to a server.
          {link.length > SAFE_LENGTH &&
            ` It has ${grouped(link.length)} characters, which some chat programs cut short.`}
        </p>
        <input
          ref={field}
          type="text"
          readOnly
          aria-label="Link"
          value={link}
          onFocus={() => field.current?.select()}
        />
        <div class="actions">
          <Button label="Close" onClick={() => dialog.current?.close()} />
          <Button
            label={isCopied ? "Copied" : "Copy link"}
            icon={isCopied ? Check : Copy}
            look="primary"
            onClick={() => void copy().catch(() => undefined)}
          />
        </div>
      </dialog>
    </>
  );
}
