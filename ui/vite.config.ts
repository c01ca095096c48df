import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { openApi } from "./openapi.ts";

export default defineConfig({
  plugins: [
    react(),
    {
      name: "openapi",
      async generateBundle() {
        this.emitFile({ type: "asset", fileName: "api/openapi.json", source: await openApi() });
      },
    },
  ],
  build: {
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    // The bundle is read from the program itself, not from a network.
    chunkSizeWarningLimit: 2000,
    // Libraries mark modules for React servers and compilers, and neither is in use.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
