// biome-ignore-all lint/suspicious/noArrayIndexKey: a line of a diff has no identity but its place
import { RotateCcw } from "lucide-react";
import { memo, type ReactElement, type ReactNode } from "react";
import type { Body, FailedMessage, Field, FieldDifference } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { bytes, counted } from "../../../../components/format";
import { Clipped } from "../../../../components/message/Facts";
import { toastError } from "../../../../components/Toasts";
import { bytesOf, hexDump, sizeOf } from "../bytes";
import { layOut, syntaxOf } from "../layout";
import { outgoing, readable } from "../versions";
import { difference, type Line } from "./difference";
import { isSame } from "./draft";
import { revert } from "./saving";
import "./changes.css";

export function SavedChanges({
  message,
  canRevert,
}: {
  message: FailedMessage;
  canRevert?: boolean;
}): ReactElement {
  return (
    <>
      <Changes message={message} body={readable(outgoing(message))} fields={message.changes} />
      {canRevert && (
        <div>
          <Button needs="failed.edit" icon={RotateCcw} onClick={() => revert(message).catch(toastError)}>
            Revert to the original
          </Button>
        </div>
      )}
    </>
  );
}

type Props = { message: FailedMessage; body: Body; fields: FieldDifference[] };

/** How a body and fields differ from the message as it was collected. */
export function Changes({ message, body, fields }: Props): ReactElement {
  const original = readable(message);
  const isBodyChanged = !isSame(original, body);
  return (
    <section className="edits" aria-label="Changes">
      {!isBodyChanged && fields.length === 0 && <p className="muted">Nothing differs from the original.</p>}
      {isBodyChanged && <BodyChanges before={original} after={body} />}
      <FieldChanges title="Headers" typed fields={fields.filter(({ is_header }) => is_header)} />
      <FieldChanges title="Properties" fields={fields.filter(({ is_header }) => !is_header)} />
    </section>
  );
}

const MOST_DUMPED = 256 << 10;

const BodyChanges = memo(function BodyChanges({
  before,
  after,
}: {
  before: Body;
  after: Body;
}): ReactElement {
  const [old, next, remark] = comparable(before, after);
  return (
    <div className="diff">
      <h3>
        Body
        <span>
          {remark && `${remark} · `}
          {bytes(sizeOf(before))} → {bytes(sizeOf(after))}
        </span>
      </h3>
      {difference(old, next).map((line, at) => (
        <DiffLine key={at} line={line} />
      ))}
    </div>
  );
});

/** JSON on one line would differ as a whole, so both sides are laid out alike, unless that hides the change. */
function comparable(before: Body, after: Body): [string, string, string?] {
  if (before.encoding === "text" && after.encoding === "text") {
    const [old, next] = [before, after].map((body) => layOut(body.data, syntaxOf(body, "")));
    if (!old || !next) return [before.data, after.data];
    if (old === next) return [before.data, after.data, "Only white space differs"];
    return [old, next, old === before.data && next === after.data ? undefined : "White space ignored"];
  }
  const [old, next] = [bytesOf(before), bytesOf(after)];
  const first = old.findIndex((byte, at) => byte !== next[at]);
  const start = Math.max(0, (Math.floor((first < 0 ? old.length : first) / 8) - 3) * 8);
  const dump = (all: Uint8Array): string => hexDump(all.subarray(start, start + MOST_DUMPED), 8, start);
  const isCut = Math.max(old.length, next.length) > start + MOST_DUMPED;
  return [dump(old), dump(next), isCut ? `${bytes(MOST_DUMPED)} from the first change` : undefined];
}

function DiffLine({ line: { kind, number, pieces } }: { line: Line }): ReactElement {
  if (kind === "gap") return <p className="diff-gap">{counted(number, "unchanged line")}</p>;
  if (kind === "rest") return <p className="diff-gap">{counted(number, "more changed line")}, not shown</p>;
  return (
    <Row kind={kind} number={number}>
      {pieces.map(({ text, isChanged }, at) => (isChanged ? <mark key={at}>{text}</mark> : text))}
    </Row>
  );
}

type RowProps = { kind: "same" | "removed" | "added"; number?: number; children: ReactNode };

function Row({ kind, number, children }: RowProps): ReactElement {
  const [Tag, sign] = ({ same: ["span", ""], removed: ["del", "−"], added: ["ins", "+"] } as const)[kind];
  return (
    <p className={`diff-line ${kind}`}>
      <i>{number}</i>
      <b>{sign}</b>
      <Tag>{children}</Tag>
    </p>
  );
}

type FieldsProps = { title: string; typed?: boolean; fields: FieldDifference[] };

function FieldChanges({ title, typed, fields }: FieldsProps): ReactNode {
  const row = (kind: "removed" | "added", field: Field | null): ReactNode =>
    field && (
      <Row kind={kind}>
        {field.name}: <Clipped text={field.typed ?? field.value} /> {typed && <small>{field.type}</small>}
      </Row>
    );
  return (
    fields.length > 0 && (
      <div className="diff">
        <h3>{title}</h3>
        {fields.map(({ name, before, after }) => (
          <div key={name}>
            {row("removed", before)}
            {row("added", after)}
          </div>
        ))}
      </div>
    )
  );
}
