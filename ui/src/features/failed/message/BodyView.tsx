import { ChevronLeft, ChevronRight, Copy } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { Body } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { Select } from "../../../components/Field";
import { bytes, count } from "../../../components/format";
import { BodyEditor } from "../../../components/message/BodyEditor";
import { Notice } from "../../../components/Notice";
import { Segmented } from "../../../components/Segmented";
import { copyText } from "../../../components/Toasts";
import { useWidth } from "../../../components/width";
import { base64, bytesOf, hex, hexDump, sizeOf } from "./bytes";
import { contentTypeOf, jsonProblem, layOut, type Syntax, syntaxOf } from "./layout";
import type { Version } from "./versions";

type Props = { version: Version; original?: Version; envelope: Body | null };

/** Chooses among the bodies that a message has: edited or original, opened or compressed, and its envelope. */
export function BodyView({ version, original, envelope }: Props): ReactElement {
  const layers = [
    ...layersOf(version, original ? "Edited" : "Body"),
    ...(original ? layersOf(original, "Original") : []),
    ...(envelope ? [{ name: "EasyNetQ envelope", body: envelope, contentType: "application/json" }] : []),
  ];
  const [chosen, setChosen] = useState("");
  const [view, setView] = useState<{ layer: string; view: View }>();
  const layer = layers.find(({ name }) => name === chosen) ?? (layers[0] as Layer);
  const { body, contentType } = layer;
  const syntax = syntaxOf(body, contentType);
  const views: View[] = [...(syntax ? [syntax] : []), "text", "hex", "base64"];
  const fitting = syntax ?? (body.encoding === "text" ? "text" : "hex");
  const shown = view?.layer === layer.name && views.includes(view.view) ? view.view : fitting;
  const size = useMemo(() => sizeOf(body), [body]);

  return (
    <>
      <div className="part-tools">
        {size > 0 && (
          <Segmented<View>
            label="Show the body as"
            value={shown}
            options={views.map((value) => ({ value, label: VIEWS[value] }))}
            onChange={(next) => setView({ layer: layer.name, view: next })}
          />
        )}
        {layers.length > 1 && (
          <Select aria-label="Which body" value={layer.name} onChange={setChosen}>
            {layers.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        )}
        <span className="grow" />
        <span className="muted">{bytes(size)}</span>
        <IconButton
          icon={Copy}
          label="Copy the body"
          disabled={size === 0}
          onClick={() => copyText(copyOf(body, shown), "the body")}
        />
      </div>
      {layer.problem && <Notice tone="warning" title={layer.problem} />}
      {size === 0 ? (
        <p className="part-empty">The body is empty.</p>
      ) : (
        <Pages key={`${layer.name} ${shown}`} body={body} view={shown} />
      )}
    </>
  );
}

type Layer = { name: string; body: Body; contentType: string; problem?: string | null };

function layersOf({ body, opened, properties }: Version, name: string): Layer[] {
  const contentType = contentTypeOf(properties);
  if (!opened?.body) return [{ name, body, contentType, problem: opened?.problem }];
  const prefix = name === "Body" ? "" : `${name}, `;
  return [
    { name: `${prefix}${opened.compression} opened`, body: opened.body, contentType },
    { name: `${prefix}${opened.compression} raw`, body, contentType: "" },
  ];
}

type View = Syntax | "text" | "hex" | "base64";

const VIEWS: Record<View, string> = { json: "JSON", xml: "XML", text: "Text", hex: "Hex", base64: "Base64" };

/** A copy is of the exact text, not of its layout. */
function copyOf(body: Body, view: View): string {
  if (view === "hex") return hex(bytesOf(body));
  if (view === "base64") return body.encoding === "base64" ? body.data : base64(bytesOf(body));
  return body.encoding === "text" ? body.data : new TextDecoder().decode(bytesOf(body));
}

/** Characters or bytes. It divides by three and by four, so that parts of base64 join up. */
const PAGE = 384 << 10;
const HEX_PAGE = 64 << 10;
/** Pixels that sixteen bytes a line need. */
const WIDE_DUMP = 570;

/** A large body is shown a page at a time. */
function Pages({ body, view }: { body: Body; view: View }): ReactElement {
  const [wanted, setPage] = useState(0);
  const [measure, width] = useWidth();
  const isWide = width >= WIDE_DUMP;

  const whole = useMemo(() => {
    if (view === "json" || view === "xml") return layOut(body.data, view) ?? body.data;
    return view === body.encoding ? body.data : bytesOf(body);
  }, [body, view]);
  const problem = useMemo(() => (view === "json" ? jsonProblem(body.data) : null), [body, view]);
  const length = view === "hex" ? HEX_PAGE : PAGE;
  const pages = Math.ceil(whole.length / length);
  const page = Math.min(wanted, pages - 1);
  const data = useMemo(() => {
    const part = whole.slice(page * length, (page + 1) * length);
    if (typeof part === "string") return part;
    if (view === "hex") return hexDump(part, isWide ? 16 : 8, page * length);
    return view === "base64" ? base64(part) : new TextDecoder().decode(part);
  }, [whole, view, page, length, isWide]);

  return (
    <div className="page" ref={measure}>
      <BodyEditor
        readOnly
        columns={view === "hex"}
        body={{ encoding: "text", data }}
        contentType={page === 0 ? view : undefined}
      />
      {problem && <p className="part-foot text-warning">Not valid JSON: {problem}</p>}
      {pages > 1 && (
        <div className="part-foot">
          <span className="grow">
            Part {count(page + 1)} of {count(pages)}
          </span>
          <input
            type="range"
            aria-label="Part of the body"
            max={pages - 1}
            value={page}
            onChange={({ target }) => setPage(target.valueAsNumber)}
          />
          <IconButton
            icon={ChevronLeft}
            label="Previous part"
            disabled={page === 0}
            onClick={() => setPage(page - 1)}
          />
          <IconButton
            icon={ChevronRight}
            label="Next part"
            disabled={page === pages - 1}
            onClick={() => setPage(page + 1)}
          />
        </div>
      )}
    </div>
  );
}
