import { X } from "lucide-react";
import type { ReactElement } from "react";
import { useReading } from "../../../api/readings";
import { Button, IconButton } from "../../../components/Button";
import { counted, fullStop } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { type Span, useNews } from "../current";

type Props = { solution: string; onReview: (span: Span) => void };

/** Says what the command line or another window has saved. */
export function News({ solution, onReview }: Props): ReactElement | undefined {
  const span = useNews((news) => news[solution]);
  const compared = useReading("design.compare", span ? { solution, ...span } : null, { keep: true });
  const history = useReading("design.history", span ? { solution, before: span.to + 1, limit: 1 } : null, {
    keep: true,
  });
  if (!span) return undefined;

  const dismiss = (): void => useNews.setState({ [solution]: undefined });
  const author = history.data?.revisions[0]?.author;
  const changes = compared.data?.changes ?? [];
  const told = changes
    .slice(0, 2)
    .map(({ kind, text, after }) =>
      fullStop(kind === "changed" && after !== null ? `${text} is now ${after}` : text),
    );
  if (changes.length > told.length) told.push(`And ${counted(changes.length - told.length, "more change")}.`);

  function review(seen: Span): void {
    dismiss();
    onReview(seen);
  }

  return (
    <Notice
      tone="accent"
      title={`Changed elsewhere${author ? ` by ${author}` : ""}`}
      actions={
        <>
          <Button onClick={() => review(span)}>Review</Button>
          <IconButton icon={X} label="Dismiss this notice" onClick={dismiss} />
        </>
      }
    >
      <p className="truncate">{told.join(" ")}</p>
    </Notice>
  );
}
