import { Autocomplete } from "@base-ui/react/autocomplete";
import type { ComponentProps, ReactElement } from "react";
import { useRefused } from "./rights";

type Props = Omit<ComponentProps<"input">, "onChange" | "value"> & {
  value: string;
  suggestions: string[];
  onChange: (text: string) => void;
};

/** Free text, with the suggestions that match it. */
export function Suggest({ value, suggestions, onChange, ...input }: Props): ReactElement {
  const refused = useRefused();
  return (
    <Autocomplete.Root
      items={suggestions}
      value={value}
      // Escape would empty the box.
      onValueChange={(text, { reason }) => reason !== "escape-key" && onChange(text)}
      // Once one is chosen, the others are what the list is opened for.
      mode={suggestions.includes(value) ? "none" : "list"}
      limit={50}
      openOnInputClick
    >
      <Autocomplete.Input className="input mono" spellCheck={false} {...input} {...refused} />
      <Autocomplete.Portal>
        <Autocomplete.Positioner className="floating" sideOffset={4} align="start">
          <Autocomplete.Popup className="menu suggestions">
            <Autocomplete.List>
              {(item: string) => (
                <Autocomplete.Item key={item} value={item} className="menu-item mono">
                  {item}
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Popup>
        </Autocomplete.Positioner>
      </Autocomplete.Portal>
    </Autocomplete.Root>
  );
}
