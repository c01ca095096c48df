import { Bookmark, BookmarkPlus, BookmarkX } from "lucide-react";
import { type ReactElement, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { FailedFilter, SavedSearch } from "../../../api/generated";
import { remember, useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { type Command, useCommands } from "../../../components/commands";
import { FormDialog } from "../../../components/Dialog";
import { TextField } from "../../../components/Field";
import { Menu, MenuCommands } from "../../../components/Menu";
import { toast, toastError } from "../../../components/Toasts";
import { Conditions } from "./Conditions";
import { inWords, isNarrowed, plain } from "./filter";
import type { Filtering } from "./useFilter";

const section = "Failed";

export function SavedSearches({ target, filtering }: { target: Target; filtering: Filtering }): ReactElement {
  const { filter, replace } = filtering;
  const searches = useReading("search.list", target).data?.searches ?? [];
  const [name, setName] = useState<string | null>(null);

  async function save(name: string, filter: FailedFilter | null): Promise<void> {
    remember("search.list", target, await call("search.save", { ...target, name, filter }));
  }

  async function remove({ name, filter }: SavedSearch): Promise<void> {
    await save(name, null);
    toast(`Deleted the search ${name}`, () => save(name, filter).catch(toastError));
  }

  const each = (run: (search: SavedSearch) => unknown): Command[] =>
    searches.map((search) => ({
      section: "Saved searches",
      title: search.name,
      note: inWords(search.filter).join(", "),
      icon: Bookmark,
      needs: search.filter.search || search.filter.json_path ? "bodies" : undefined,
      run: () => run(search),
    }));
  const saved = each((search) => replace(search.filter));
  const managing: Command[] = [
    {
      section,
      needs: "search.save",
      title: "Save this search…",
      icon: BookmarkPlus,
      disabled: !isNarrowed(filter),
      run: () => setName(""),
    },
    {
      section,
      needs: "search.save",
      title: "Delete a saved search…",
      icon: BookmarkX,
      disabled: searches.length === 0,
      ask: () => ({ prompt: "Delete which search?", choices: each(remove) }),
    },
  ];
  useCommands(managing, () => saved);

  const current = searches.find((search) => JSON.stringify(plain(search.filter)) === JSON.stringify(filter));
  return (
    <>
      <Menu
        trigger={
          <Button className="button quiet failed-saved" icon={Bookmark} title="Saved searches">
            <span className="truncate">{current?.name ?? "Saved"}</span>
          </Button>
        }
      >
        <MenuCommands groups={[saved, managing]} />
        {searches.length === 0 && !isNarrowed(filter) && (
          <p className="menu-label">Search or filter, and then save it here.</p>
        )}
      </Menu>
      {name !== null && (
        <FormDialog
          title="Save this search"
          action="Save"
          ready={name.trim() !== ""}
          onSubmit={() => save(name.trim(), filter)}
          onClose={() => setName(null)}
        >
          <TextField
            label="Name"
            warning={
              searches.some((search) => search.name === name.trim())
                ? "This replaces the search of that name."
                : undefined
            }
            value={name}
            onChange={setName}
          />
          <Conditions filter={filter} />
        </FormDialog>
      )}
    </>
  );
}
