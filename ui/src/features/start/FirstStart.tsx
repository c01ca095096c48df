import { ArrowRight, FileUp, type LucideIcon, Play, Plug } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../components/Button";
import { Logo } from "../../components/Logo";
import { useRefused } from "../../components/rights";
import type { Way } from "./StartDialog";
import "./start.css";

type Props = {
  onChoose: (way: Way) => void;
  /** Left out when no solution has been deleted. */
  onRecover?: () => void;
};

export function FirstStart({ onChoose, onRecover }: Props): ReactElement {
  const refused = useRefused("solution.connect");
  return (
    <main className="first-start">
      <Logo size={56} />
      <h1>Welcome to Harebell</h1>
      <p>Design who sends what to whom, deploy it to RabbitMQ, watch it run, and mend what fails.</p>
      <div className="ways">
        {WAYS.map(({ way, icon: Icon, title, text }) => (
          <button
            key={way}
            type="button"
            className="way"
            onClick={() => onChoose(way)}
            {...(way === "import" ? undefined : refused)}
          >
            <span className="state-icon tone-accent">
              <Icon />
            </span>
            <strong className="row">
              {title}
              <ArrowRight />
            </strong>
            <span className="muted">{text}</span>
          </button>
        ))}
      </div>
      <div className="row">
        <Button tone="quiet" onClick={() => onChoose("empty")}>
          Start an empty solution
        </Button>
        {onRecover && (
          <Button tone="quiet" onClick={onRecover}>
            Deleted solutions…
          </Button>
        )}
      </div>
    </main>
  );
}

const WAYS: Array<{ way: Way; icon: LucideIcon; title: string; text: string }> = [
  {
    way: "demo",
    icon: Play,
    title: "Try the demo",
    text: "A small shop with live traffic, on a private broker on this computer.",
  },
  {
    way: "connect",
    icon: Plug,
    title: "Connect to a broker",
    text: "See the queues of a RabbitMQ that you already run. Connecting changes nothing.",
  },
  {
    way: "import",
    icon: FileUp,
    title: "Import a file",
    text: "A Harebell solution, a RabbitMQ broker's definitions, or an AsyncAPI document.",
  },
];
