import { type ReactElement, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { signIn } from "../../api/account";
import { useAction } from "../../api/action";
import { useRights } from "../../api/rights";
import { Button } from "../../components/Button";
import { TextField } from "../../components/Field";
import { Logo } from "../../components/Logo";
import { ErrorNotice } from "../../components/Notice";
import { useService } from "./service";
import "./team.css";

/** Covers the window. The browser's own dialog does that above any of ours, which stay open with what they hold. */
export function SignIn(): ReactElement {
  const last = useRights(({ account }) => account?.user?.name);
  const service = useService();
  const [name, setName] = useState(last ?? "");
  const [password, setPassword] = useState("");
  const { busy, error, run, clear } = useAction();
  const dialog = useRef<HTMLDialogElement>(null);
  const secret = useRef<HTMLInputElement>(null);
  const isAnother =
    last !== undefined && name.trim() !== "" && name.trim().toLowerCase() !== last.toLowerCase();

  useLayoutEffect(() => {
    dialog.current?.showModal();
    if (last !== undefined) secret.current?.focus();
  }, [last]);

  async function submit(): Promise<void> {
    await run(() => signIn(name.trim(), password));
    secret.current?.select();
  }

  return createPortal(
    <dialog
      ref={dialog}
      className="sign-in"
      aria-label="Sign in"
      onClose={({ currentTarget }) => currentTarget.isConnected && currentTarget.showModal()}
      onKeyDown={(event) => {
        // Escape would close this, or a form beneath it.
        event.stopPropagation();
        if (event.key === "Escape") event.preventDefault();
      }}
    >
      <Logo size={56} />
      <h1>{last === undefined ? "Sign in to Harebell" : "Your sign-in has ended"}</h1>
      <p>{last === undefined ? service : `Sign in to ${service} again. Your work is as you left it.`}</p>
      <form
        className="stack"
        onInput={clear}
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <TextField
          label="Name"
          name="username"
          autoComplete="username"
          warning={isAnother ? `This discards what ${last} has not saved.` : undefined}
          value={name}
          onChange={setName}
        />
        <TextField
          ref={secret}
          label="Password"
          type="password"
          name="password"
          autoComplete="current-password"
          value={password}
          onChange={setPassword}
        />
        {error && <ErrorNotice error={error} />}
        <Button type="submit" tone="primary" busy={busy} disabled={name.trim() === "" || password === ""}>
          Sign in
        </Button>
      </form>
      <p className="sign-in-help">An administrator of this service can add you, or set a new password.</p>
    </dialog>,
    document.body,
  );
}
