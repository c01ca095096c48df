import { Toast } from "@base-ui/react/toast";
import { CircleAlert, CircleCheck, type LucideIcon, X } from "lucide-react";
import type { ReactElement } from "react";
import { asApiError } from "../api/client";
import type { Tone } from "./Badge";
import { Spinner } from "./Button";

const toasts = Toast.createToastManager();

/** Returns the function that takes the toast away. */
export function toast(title: string, undo?: () => void): () => void {
  const id = toasts.add({
    title,
    timeout: undo ? 8000 : 4000,
    actionProps: undo && { children: "Undo", onClick: undo },
  });
  return () => toasts.close(id);
}

/** Shows a toast for as long as the work lasts. It is on screen first, as the work may hold up the page. */
export async function toastWhile<T>(title: string, work: () => Promise<T>): Promise<T> {
  const id = toasts.add({ title, type: "loading", timeout: 0 });
  try {
    await nextFrame();
    await nextFrame();
    return await work();
  } finally {
    toasts.close(id);
  }
}

function nextFrame(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

/** For an error that has no place of its own on screen. */
export function toastError(error: unknown): void {
  const { message, hint } = asApiError(error);
  toasts.add({ title: message, description: hint, type: "error", timeout: 10_000 });
}

type Mark = { icon: LucideIcon; tone: Tone };
type News = Mark & { title: string; description: string; onShow?: () => void };

/** For what happened unasked, with a way to it. Returns the function that takes the toast away. */
export function toastNews({ title, description, icon, tone, onShow }: News): () => void {
  const close = (): void => toasts.close(id);
  const show = (): void => {
    close();
    onShow?.();
  };
  const id: string = toasts.add({
    title,
    description,
    data: { icon, tone },
    timeout: 10_000,
    actionProps: onShow && { children: "Show", onClick: show },
  });
  return close;
}

export function copyText(text: string, what: string): void {
  navigator.clipboard.writeText(text).then(() => toast(`Copied ${what}`), toastError);
}

export function Toasts(): ReactElement {
  return (
    <Toast.Provider toastManager={toasts} limit={3}>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList(): ReactElement[] {
  return Toast.useToastManager<Mark>().toasts.map((item) => (
    <Toast.Root key={item.id} toast={item} className="toast">
      <ToastIcon type={item.type} mark={item.data} />
      <div className="grow">
        <Toast.Title />
        <Toast.Description className="muted" />
      </div>
      <Toast.Action className="button plain" />
      <Toast.Close className="button quiet square" aria-label="Dismiss">
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}

function ToastIcon({ type, mark }: { type: string | undefined; mark: Mark | undefined }): ReactElement {
  if (mark) return <mark.icon className={`tone-${mark.tone}`} style={{ color: "var(--tone)" }} />;
  if (type === "loading") return <Spinner />;
  return type === "error" ? <CircleAlert className="text-bad" /> : <CircleCheck className="text-good" />;
}
