import type { ReactElement } from "react";
import type { PlainExchange } from "../../../../api/generated";
import { FieldNotes } from "../../../../components/Field";
import { Identity } from "../../inspector/Identity";
import { ArgumentSection } from "./ArgumentSection";
import { Bindings } from "./Bindings";
import { useChanging } from "./changing";
import { Fate, Marked } from "./Fate";
import { EXCHANGE_FLAGS, ExchangeTypeField, FlagField } from "./fields";
import { ObjectProblems } from "./ObjectProblems";
import { useObjectForm } from "./readings";

export function ExchangePanel({ exchange }: { exchange: PlainExchange }): ReactElement {
  const { exchange_keys } = useObjectForm();
  const { element, read, toEdit, set } = useChanging("exchange", exchange);
  return (
    <>
      {exchange.remove && <Marked element={element} />}
      <Identity
        element={element}
        renaming="The old exchange stays on the brokers, for senders that still use it."
      />
      <ObjectProblems element={element} />
      <div className="section stack">
        <div>
          {" "}
          <ExchangeTypeField value={exchange.type} onChange={(type) => set({ type })} />
          <FieldNotes help="Where it is deployed, a change of the type, a flag or an argument is blocked until it is deleted there." />
        </div>
        {EXCHANGE_FLAGS.map((flag) => (
          <FlagField
            key={flag}
            kind="exchange"
            flag={flag}
            value={exchange[flag]}
            onChange={(on) => set({ [flag]: on })}
          />
        ))}
      </div>
      <ArgumentSection
        element={element}
        field="arguments"
        known={exchange_keys}
        read={(solution) => read(solution).arguments}
        toEdit={(rows) => toEdit({ arguments: rows })}
      />
      {!exchange.remove && (
        <>
          <Bindings
            title="Routes to"
            add="Add a binding from it"
            end={{ source: exchange.name }}
            empty="Nothing is bound to it."
          />
          <Bindings
            title="Gets from"
            add="Add a binding to it"
            end={{ destination_type: "exchange", destination: exchange.name }}
            empty="No other exchange routes to it."
          />
        </>
      )}
      <Fate element={element} marked={exchange.remove} />
    </>
  );
}
