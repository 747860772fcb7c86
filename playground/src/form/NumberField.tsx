import type { ComponentProps, JSX } from "preact";

import { doubtOf, readInteger, readNumber, readNumbers, readSizes, showNumbers, showSizes } from "../job/numbers";
import type { Value } from "../job/toml";
import { Field } from "../ui/fields";

const READERS = { integer: readInteger, number: readNumber, list: readNumbers, sizes: readSizes } as const;

interface Props extends Omit<ComponentProps<typeof Field>, "value" | "onInput"> {
  takes: keyof typeof READERS;
  value: Value | undefined;
  onRead: (value: Value | undefined) => void;
}

/** What a field takes for one number of this type. */
export const oneOf = (type: Value | undefined): "integer" | "number" =>
  typeof type === "string" && /^(u?(char|short|int|long)|[iu]\d)/.test(type) ? "integer" : "number";

export function NumberField({ takes, value, onRead, ...rest }: Props): JSX.Element {
  const doubt = doubtOf(value, takes === "sizes");
  return (
    <>
      <Field
        {...rest}
        value={takes === "sizes" ? showSizes(value) : showNumbers(value)}
        isInvalid={doubt !== undefined}
        onInput={(typed) => onRead(READERS[takes](typed))}
      />
      {doubt && (
        <p class="doubt" role="alert">
          {doubt}
        </p>
      )}
    </>
  );
}
