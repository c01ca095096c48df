import { transport } from "../../api/client";
import {
  type Command,
  isAvailable,
  isBehindDialog,
  offeredCommands,
  perform,
} from "../../components/commands";

/** What is available follows the view, the rights and the dialogs, and no one of them tells of a change. */
const LOOK_EVERY = 250;

/** Lets the window's menu perform the offered commands. Returns the function that ends this. */
export function joinNativeMenu(): (() => void) | undefined {
  const { menu } = transport;
  if (!menu) return undefined;
  const listening = menu.onChoice((chosen) => {
    const command = available().find(({ title }) => title === chosen);
    if (command) perform(command);
  });
  let offered: string | undefined;
  const timer = setInterval(() => {
    const titles = available().map(({ title }) => title);
    if (titles.join() !== offered) void menu.offer(titles);
    offered = titles.join();
  }, LOOK_EVERY);
  return () => {
    clearInterval(timer);
    void menu.offer([]);
    void listening.then((stop) => stop());
  };
}

function available(): Command[] {
  return isBehindDialog() ? [] : offeredCommands().filter(isAvailable);
}
