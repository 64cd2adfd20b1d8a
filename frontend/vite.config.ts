import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

// public/.keep is copied to dist, where go:embed needs at least one file.
export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { tsconfigPaths: true },
  logLevel: "warn",
  worker: { format: "es" },
  build: {
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The files come from the program itself, not over a network.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
  test: { include: ["src/**/*.test.ts"] },
});
