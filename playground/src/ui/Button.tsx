import type { LucideIcon } from "lucide-preact";
import type { JSX } from "preact";

interface Props {
  label: string;
  /** Its name for those who hear it, if that needs more words than the label. */
  name?: string;
  icon?: LucideIcon;
  /** `icon` has no visible label, and `wide` has one only on a wide screen. */
  shows?: "label" | "icon" | "wide";
  look?: "primary" | "danger" | "quiet";
  /** Says more than the label does, such as its key. */
  hint?: string;
  /** It keeps the focus meanwhile, as a disabled button would not. */
  isOff?: boolean;
  onClick: () => void;
}

export function Button({
  label,
  name = label,
  icon: Icon,
  shows = "label",
  look,
  hint,
  isOff,
  onClick,
}: Props): JSX.Element {
  return (
    <button
      type="button"
      class={`button shows-${shows} ${look ?? ""}`}
      title={hint ?? (shows === "label" ? undefined : label)}
      aria-label={name}
      aria-disabled={isOff}
      onClick={isOff ? undefined : onClick}
    >
      {Icon && <Icon aria-hidden="true" />}
      {shows !== "icon" && <span>{label}</span>}
    </button>
  );
}
