import { DatabaseBackup } from "lucide-react";
import { saveBackup } from "../api/client";
import type { Command } from "../components/commands";
import { toast, toastWhile } from "../components/Toasts";

export const BACK_UP: Command = {
  section: "Application",
  title: "Back up everything…",
  icon: DatabaseBackup,
  needs: "backup",
  async run() {
    const name = `harebell-${new Date().toISOString().slice(0, 10)}.db`;
    if (await toastWhile("Backing up", () => saveBackup(name))) toast("Saved the backup");
  },
};
