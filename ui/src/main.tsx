import "./app/language";
import "./styles/index.css";
import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "react-error-boundary";
import { followAccount } from "./api/account";
import { asApiError } from "./api/client";
import { followEvents, queryClient } from "./api/readings";
import { App } from "./app/App";
import { followTheme } from "./app/workspace";
import { ErrorState } from "./components/State";
import { Gate } from "./features/team/Gate";
import { styleNonce } from "./styles/nonce";

followEvents();
followAccount();
followTheme();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <CSPProvider nonce={styleNonce}>
      <QueryClientProvider client={queryClient}>
        <ErrorBoundary
          fallbackRender={({ error }) => (
            <ErrorState error={asApiError(error)} onRetry={() => location.reload()} />
          )}
        >
          <Gate>
            <App />
          </Gate>
        </ErrorBoundary>
      </QueryClientProvider>
    </CSPProvider>
  </StrictMode>,
);
