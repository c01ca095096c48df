import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import { readAccount } from "../../api/account";
import { asApiError, useSignIn } from "../../api/client";
import type { ApiError } from "../../api/generated";
import { useRights } from "../../api/rights";
import { ErrorState, LoadingState } from "../../components/State";
import { SignIn } from "./SignIn";

const RETRY_MS = 2000;

/** Shows nothing of the application until the engine has said who is asking. */
export function Gate({ children }: { children: ReactNode }): ReactElement {
  const isKnown = useRights(({ account }) => account !== undefined);
  const { isNeeded } = useSignIn();
  return (
    <>
      {isKnown ? children : !isNeeded && <Opening />}
      {isNeeded && <SignIn />}
    </>
  );
}

function Opening(): ReactElement {
  const [error, setError] = useState<ApiError>();
  const [attempt, setAttempt] = useState(0);
  const retry = (): void => setAttempt(attempt + 1);

  useEffect(() => {
    let timer: number | undefined;
    readAccount().catch((thrown) => {
      const error = asApiError(thrown);
      if (error.code === "sign_in_required") return useSignIn.setState({ isNeeded: true });
      setError(error);
      timer = window.setTimeout(() => setAttempt(attempt + 1), RETRY_MS);
    });
    return () => clearTimeout(timer);
  }, [attempt]);

  return (
    <div className="app">
      {error ? <ErrorState error={error} onRetry={retry} /> : <LoadingState>Opening Harebell</LoadingState>}
    </div>
  );
}
