import { useState } from "react";
import { asApiError } from "./client";
import type { ApiError } from "./generated";

export type Action = {
  busy: boolean;
  error: ApiError | undefined;
  run: (work: () => Promise<unknown>) => Promise<void>;
  clear: () => void;
};

/** A short piece of work whose error is shown where it was asked for. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: ApiError }>({ busy: false });
  return {
    busy: state.busy,
    error: state.error,
    async run(work) {
      setState({ busy: true });
      try {
        await work();
        setState({ busy: false });
      } catch (error) {
        setState({ busy: false, error: asApiError(error) });
      }
    },
    clear: () => setState(({ busy }) => ({ busy })),
  };
}
