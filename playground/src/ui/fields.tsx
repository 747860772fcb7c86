/** Labelled inputs. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface FieldProps {
  label: string;
  /** Whose it is, for those who hear the label without seeing its row. */
  of?: string;
  value: string;
  placeholder?: string;
  size?: "short" | "medium" | "long";
  list?: string;
  isInvalid?: boolean;
  onInput: (text: string) => void;
}

const fullName = (label: string, of: string | undefined): string => (of ? `${label} of ${of}` : label);

/** Reports each keystroke, and shows what was typed, not what was made of it, for as long as it has the focus. */
export function Field({
  label,
  of,
  value,
  placeholder,
  size = "medium",
  list,
  isInvalid,
  onInput,
}: FieldProps): JSX.Element {
  const [draft, setDraft] = useState<string | undefined>(undefined);
  return (
    <label class={`field ${size}`}>
      <span>{label}</span>
      <input
        type="text"
        aria-label={fullName(label, of)}
        value={draft ?? value}
        placeholder={placeholder}
        list={list}
        aria-invalid={isInvalid}
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          onInput(currentTarget.value);
        }}
        onBlur={() => setDraft(undefined)}
      />
    </label>
  );
}

interface ChoiceProps {
  label: string;
  of?: string;
  value: string;
  /** Values, or values with their labels. */
  options: readonly (string | readonly [string, string])[];
  onChoose: (value: string) => void;
}

export function Choice({ label, of, value, options, onChoose }: ChoiceProps): JSX.Element {
  const pairs = options.map((option) => (typeof option === "string" ? ([option, option] as const) : option));
  if (!pairs.some(([option]) => option === value)) pairs.unshift([value, value]);
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={fullName(label, of)} value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
        {pairs.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
