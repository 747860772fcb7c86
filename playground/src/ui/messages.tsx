/** Text with something to say about the state of things. */

import { CircleCheck, CircleX, Info, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

export type Tone = "error" | "warning" | "good" | "info";

const ICONS = { error: CircleX, warning: TriangleAlert, good: CircleCheck, info: Info } as const;
const NAMES = { error: "Error", warning: "Warning", good: "Success", info: "Note" } as const;

export function ToneIcon({ tone }: { tone: Tone }): JSX.Element {
  const Icon = ICONS[tone];
  return <Icon class={`tone-icon ${tone}`} role="img" aria-label={NAMES[tone]} />;
}

/** A message in which code stands between backticks. */
export function Words({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Banner({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`banner ${tone}`}>
      <ToneIcon tone={tone} />
      <div>{children}</div>
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <Icon aria-hidden="true" />
      <h3>{title}</h3>
      {children}
    </div>
  );
}
