import "./app/language";
import "./styles/index.css";
import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "react-error-boundary";
import { asApiError } from "./api/client";
import { followEvents, queryClient } from "./api/readings";
import { App } from "./app/App";
import { ErrorState } from "./components/State";
import { styleNonce } from "./styles/nonce";

followEvents();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <CSPProvider nonce={styleNonce}>
      <QueryClientProvider client={queryClient}>
        <ErrorBoundary
          fallbackRender={({ error }) => (
            <ErrorState error={asApiError(error)} onRetry={() => location.reload()} />
          )}
        >
          <App />
        </ErrorBoundary>
      </QueryClientProvider>
    </CSPProvider>
  </StrictMode>,
);
