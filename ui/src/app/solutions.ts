import { call, saveFile } from "../api/client";
import { refresh } from "../api/readings";
import { toast, toastError } from "../components/Toasts";
import { useWorkspace } from "./workspace";

export async function openSolution(solution: string): Promise<void> {
  await refresh("solution.list");
  useWorkspace.setState({ solution });
}

export async function exportSolution(solution: string): Promise<void> {
  const { name, text } = await call("solution.export", { solution });
  if (await saveFile(`${name}.toml`, new Blob([text], { type: "text/plain" }))) toast(`Exported ${name}`);
}

export async function deleteSolution({ id, name }: { id: string; name: string }): Promise<void> {
  await call("solution.delete", { solution: id });
  await refresh("solution.list");
  const close = toast(`Deleted ${name}. Its brokers were not touched.`, () => {
    close();
    undeleteSolution(id).catch(toastError);
  });
}

export async function undeleteSolution(solution: string): Promise<void> {
  await call("solution.undelete", { solution });
  await openSolution(solution);
}
