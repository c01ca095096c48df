import { Bell } from "lucide-react";
import { onEvent, transport } from "../../../api/client";
import { toastNews } from "../../../components/Toasts";

/** Shows what the user has subscribed to, of whichever group. Returns the function that ends this. */
export function showNotices(): () => void {
  return onEvent((event) => {
    if (event.type !== "notice" || transport.notifies) return;
    toastNews({ title: event.title, description: event.text, icon: Bell, tone: "accent" });
  });
}
