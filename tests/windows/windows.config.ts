// The Windows command under Wine, with Linux Chromium. `./dev test-windows` runs this.
import { defineConfig } from "@playwright/test";

export default defineConfig({ testDir: ".", testMatch: "*.wine.ts", timeout: 300_000, reporter: "list", outputDir: "../../test-results" });
